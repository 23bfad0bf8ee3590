// The picture of one scene: its views, zooming and panning, the slider, and what the pointer is on.
/* global $, element, BEFORE, AFTER, pathOf, widthOf, heightOf, middleOf, join, overlap, holds, contains, colorsOf,
   idsOf, outlinesOf, entityAt, ALL_SEEN, marksOf, isWholeScene, visibility, openingView, DIMMED, Pen, cellAt */
/* exported Viewer */

/** @typedef {'before' | 'slider' | 'after' | 'difference'} Mode */

/**
 * @typedef {object} Layer A picture, ready to draw and to point at.
 * @property {Picture} picture
 * @property {number} sharpness Its pixels for one unit of the view.
 * @property {Colors} [colors] Missing until they are decoded.
 * @property {Int32Array[]} ids
 * @property {Map<number, Path2D>[]} outlines
 */

/** @type {Mode[]} */
const MODES = ['before', 'slider', 'after', 'difference'];
const NEAR = 10, SMALL = 12, BUTTON_ROW = 48; // in pixels
const DIFFERENCE_COLORS = 2, LETTERBOX = '#0a0b0f';
const CELL_STATES = { added: 'a cell painted', removed: 'a cell erased', changed: 'a cell changed' };
const REMARKS = {
  pixels: '',
  collider: 'It draws nothing, so its collider is shown.',
  marker: 'It is hidden or draws nothing, so a marker shows where it is.',
};

class Viewer {
  /**
   * @param {ChangedFile} file Which is drawn. @param {Card[]} cards
   * @param {() => void} onDrawn
   */
  constructor(file, cards, onDrawn) {
    this.onDrawn = onDrawn;
    this.views = file.views ?? [];
    this.entities = file.entities ?? [];
    this.absent = file.absent ?? [];
    this.cards = new Map(cards.map((card) => [card.entity, card]));
    /** @type {Map<View, Layer[]>} */
    this.layers = new Map();
    /** @type {Card | undefined} */
    this.chosen = undefined;
    /** @type {Mode} */
    this.mode = this.absent[BEFORE] ? 'after' : this.absent[AFTER] ? 'before' : 'slider';
    this.split = 0.5;
    this.view = openingView(this.views);
    this.middle = [0, 0];
    this.zoom = 1;
    /** What the user has zoomed or panned to. @type {Bounds | undefined} */
    this.place = undefined;
    this.isClosed = false;
    this.frameRequest = 0;
    $('views').replaceChildren(...this.views.map((view) =>
      Object.assign(element('button', view.label), { onclick: () => this.setView(view) })));
    $('modes').hidden = this.absent.some(Boolean);
    this.setView(this.view);
  }

  get size() {
    return [$('stage').clientWidth, $('stage').clientHeight];
  }

  /** The side whose picture is on top. */
  get side() {
    return this.mode === 'before' ? BEFORE : AFTER;
  }

  /** From the least sharp to the sharpest. @param {View} view */
  layersOf(view) {
    const layers = this.layers.get(view) ?? view.pictures.map((picture) => {
      const ids = idsOf(picture), outlines = ids.map((side) => outlinesOf(picture, side, this.entities));
      /** @type {Layer} */
      const layer = { picture, sharpness: (picture.width * picture.scale) / widthOf(picture.bounds), ids, outlines };
      colorsOf(picture).then((colors) => {
        layer.colors = colors;
        this.update();
      });
      return layer;
    }).sort((a, b) => a.sharpness - b.sharpness);
    this.layers.set(view, layers);
    return layers;
  }

  /** @param {View} view @param {number} side */
  chosenMark(view, side) {
    return marksOf(view, side).find((mark) => mark.entity === this.chosen?.entity);
  }

  /** @param {View} view @param {Mark} mark @param {number} side */
  isOutlined(view, mark, side) {
    return this.layersOf(view).some((layer) => layer.outlines[side].has(mark.entity));
  }

  /** @param {View} view @param {Mark | undefined} mark @param {number} side */
  isCovered(view, mark, side) {
    return mark?.sides[side]?.shows === 'pixels' && !mark.cells.length && !this.isOutlined(view, mark, side);
  }

  // Moving

  /** @param {Bounds} bounds */
  zoomToFit(bounds) {
    return Math.min(this.size[0] / widthOf(bounds), this.size[1] / heightOf(bounds));
  }

  /**
   * A camera's picture stays on the stage, though its edge can come out from under the buttons. The whole scene
   * has its middle among its pictures and marks.
   * @param {number[]} middle @param {number} zoom
   */
  moveTo(middle, zoom) {
    const { pictures, marks } = this.view, goesOn = isWholeScene(this.view);
    const places = [...pictures, ...(goesOn ? marks.flatMap((mark) => mark.sides) : [])];
    const reach = places.reduce((all, place) => (place ? join(all, place.bounds) : all), pictures[0].bounds);
    const most = Math.max(24 * (this.layersOf(this.view).at(-1)?.sharpness ?? 0), this.zoomToFit(pictures[0].bounds));
    this.zoom = Math.max(this.zoomToFit(reach) / (goesOn ? 2 : 1), Math.min(zoom, most));
    this.middle = middle.map((at, i) => {
      const inset = goesOn ? 0 : Math.min((this.size[i] - 2 * BUTTON_ROW) / this.zoom, reach[i + 2] - reach[i]) / 2;
      return Math.max(reach[i] + inset, Math.min(at, reach[i + 2] - inset));
    });
    this.update();
  }

  /** @param {Bounds} bounds */
  show(bounds) {
    this.moveTo(middleOf(bounds), this.zoomToFit(bounds));
  }

  /** With a change chosen, the whole picture is a place of the user's own. */
  fit() {
    this.place = this.chosen && this.view.pictures[0].bounds;
    this.show(this.view.pictures[0].bounds);
  }

  /** From pixels of the stage to the view's units. @param {number[]} pixel */
  pointAt(pixel) {
    return pixel.map((at, i) => this.middle[i] + (at - this.size[i] / 2) / this.zoom);
  }

  /** @param {number[]} pixels */
  pan(pixels) {
    this.moveTo(this.middle.map((at, i) => at - pixels[i] / this.zoom), this.zoom);
    this.place = [...this.pointAt([0, 0]), ...this.pointAt(this.size)];
  }

  /** @param {number} factor @param {number[]} pixel Which stays where it is. */
  zoomBy(factor, pixel = this.size.map((length) => length / 2)) {
    const fixed = this.pointAt(pixel);
    this.moveTo(this.middle, this.zoom * factor);
    this.pan(this.pointAt(pixel).map((at, i) => (at - fixed[i]) * this.zoom));
  }

  /** Shows the user's place, or else the chosen change with its surroundings, as large as its pictures allow. */
  frame() {
    const bounds = this.boundsOfChosen(this.side), { pictures } = this.view, goesOn = isWholeScene(this.view);
    if (this.place || !bounds) return this.show(this.place ?? pictures[0].bounds);
    const middle = middleOf(bounds), layers = this.layersOf(this.view), whole = this.zoomToFit(pictures[0].bounds);
    const { sharpness } = layers.findLast((layer) => holds(layer.picture.bounds, middle)) ?? layers[0];
    const zoom = Math.min(0.6 * this.zoomToFit(bounds), (goesOn ? 3 : 2) * sharpness);
    if (zoom <= whole && (!goesOn || contains(pictures[0].bounds, bounds))) this.show(pictures[0].bounds);
    else this.moveTo(middle, zoom);
  }

  /** What was added or removed is chosen with all that is under it. @param {number} entity @returns {boolean} */
  isChosen(entity) {
    const { parent } = this.entities[entity];
    if (!this.chosen || entity === this.chosen.entity) return Boolean(this.chosen);
    return this.chosen.kind !== 'changed' && parent !== undefined && this.isChosen(parent);
  }

  /** @param {number} side */
  boundsOfChosen(side) {
    const places = marksOf(this.view, side).filter((mark) => this.isChosen(mark.entity)).flatMap((mark) => mark.sides);
    const all = places.flatMap((place) => (place ? [place.bounds] : []));
    return all.length ? all.reduce(join) : undefined;
  }

  /** @param {View} view */
  setView(view) {
    this.view = view;
    this.place = undefined;
    this.frame();
  }

  nextView() {
    this.setView(this.views[(this.views.indexOf(this.view) + 1) % this.views.length]);
  }

  /** @param {Mode} mode */
  setMode(mode) {
    if (!this.absent.some(Boolean)) this.mode = mode;
    this.update();
  }

  /** @param {number} split */
  slide(split) {
    this.split = Math.max(0, Math.min(split, 1));
    this.setMode('slider');
  }

  /**
   * How well one side of a view shows the chosen change. Each of these counts for more than those after it: it is
   * there; it is not covered; it has a shape; all of it is there; and it is large enough, or there can be a close-up.
   * @param {View} view @param {number} side
   */
  rate(view, side) {
    const mark = this.chosenMark(view, side), place = mark?.sides[side], shown = visibility(view, mark, side);
    if (!place || !shown) return 0;
    const isLarge = Math.max(widthOf(place.bounds), heightOf(place.bounds)) * this.layersOf(view)[0].sharpness >= SMALL;
    const isMarker = place.shows === 'marker', isSharp = isWholeScene(view) || isLarge || isMarker;
    const merits = [!this.isCovered(view, mark, side), !isMarker, shown === ALL_SEEN, isSharp];
    return merits.reduce((score, merit) => 2 * score + (merit ? 1 : 0), 1);
  }

  /**
   * Where views or sides show a change equally well, it takes the present view and the later side.
   * @param {Card | undefined} card
   */
  choose(card) {
    this.chosen = card;
    const choices = [...new Set([this.view, ...this.views])].flatMap((view) =>
      [AFTER, BEFORE].map((side) => ({ view, side, score: this.rate(view, side) })));
    const best = choices.reduce((a, b) => (b.score > a.score ? b : a));
    if (best.score && this.mode !== 'difference') this.setMode(best.side === AFTER ? 'after' : 'before');
    this.setView(best.view);
  }

  /** Why the chosen change is hard to see, if it is. */
  remark() {
    const { side } = this, mark = this.chosenMark(this.view, side);
    if (this.chosen?.entity === undefined) return '';
    if (!this.views.some((view) => this.chosenMark(view, side))) return 'It has no place in the picture.';
    if (!visibility(this.view, mark, BEFORE) && !visibility(this.view, mark, AFTER)) return 'It is not in this view.';
    if (this.isCovered(this.view, mark, side)) return 'It is covered or transparent, so a box shows where it is.';
    return REMARKS[mark?.sides[side]?.shows ?? 'pixels'];
  }

  // The address

  /** @returns {Record<string, string>} */
  addressParts() {
    const parts = { view: this.view.label, show: this.mode };
    return this.place ? { ...parts, at: this.place.map(Math.round).join() } : parts;
  }

  /** What is missing or makes no sense stays as it is. @param {URLSearchParams} parts */
  restore(parts) {
    const place = parts.get('at')?.split(',').map(Number) ?? [];
    this.setMode(MODES.find((mode) => mode === parts.get('show')) ?? this.mode);
    this.view = this.views.find((view) => view.label === parts.get('view')) ?? this.view;
    const isPlace = place.length === 4 && place.every(Number.isSafeInteger) && widthOf(place) > 0 && heightOf(place) > 0;
    this.place = isPlace ? place : undefined;
    this.frame();
  }

  // Drawing

  update() {
    if (this.isClosed) return;
    cancelAnimationFrame(this.frameRequest);
    this.frameRequest = requestAnimationFrame(() => this.draw());
    $('stage').ariaBusy = 'true';
    $('stage').dataset.mode = this.mode;
    $('stage').style.setProperty('--split', `${100 * this.split}%`);
    $('divider').ariaValueNow = `${Math.round(100 * this.split)}`;
    this.views.forEach((view, i) => ($('views').children[i].ariaPressed = `${view === this.view}`));
    for (const button of $('modes').querySelectorAll('button')) button.ariaPressed = `${button.value === this.mode}`;
  }

  /** Ends its use of the stage. */
  close() {
    cancelAnimationFrame(this.frameRequest);
    this.isClosed = true;
  }

  /** It draws at once, because the browser would stretch the old canvas until the next frame. */
  resize() {
    this.frame();
    this.draw();
  }

  draw() {
    cancelAnimationFrame(this.frameRequest);
    if (this.mode === 'before' || this.mode === 'slider') this.drawSide(BEFORE);
    if (this.mode !== 'before') this.drawSide(AFTER);
    $('stage').ariaBusy = `${this.layersOf(this.view).some((layer) => !layer.colors)}`;
    this.onDrawn();
  }

  /** A close-up shows once the first picture would be blurred, and wherever that does not reach. */
  shownLayers() {
    const layers = this.layersOf(this.view), whole = this.view.pictures[0];
    const isBlurred = this.zoom * widthOf(whole.bounds) > whole.width * whole.scale;
    return layers.filter(({ picture }) => picture === whole || isBlurred || !holds(whole.bounds, middleOf(picture.bounds)));
  }

  /** Beside a chosen change, the others are faint. @param {Pen} pen @param {number} entity */
  styleFor(pen, entity) {
    const isChosen = this.isChosen(entity);
    pen.fade(!isChosen && this.chosen?.entity !== undefined);
    return { kind: this.cards.get(entity)?.kind ?? 'changed', width: isChosen ? 3 : 2 };
  }

  /**
   * Each picture is followed by its outlines, so that a close-up covers coarser ones.
   * @param {Pen} pen @param {number} side @param {boolean} isMarked
   */
  drawPictures(pen, side, isMarked) {
    const isDifference = this.mode === 'difference';
    const background = this.view.backgrounds?.[side].map((level) => Math.round(level * (isDifference ? DIMMED : 1)));
    pen.fill(pen.bounds, background ? `rgb(${background})` : LETTERBOX);
    if (!background) pen.clip(this.view.pictures[0].bounds);
    for (const { picture, colors, outlines } of this.shownLayers()) {
      if (!colors || !overlap(picture.bounds, pen.bounds)) continue;
      pen.image(colors[isDifference ? DIFFERENCE_COLORS : side](), picture.bounds);
      if (isMarked && !isDifference) outlines[side].forEach((path, entity) => pen.outline(path, this.styleFor(pen, entity)));
      pen.fade(false);
    }
  }

  /** The difference needs marks only for what has no pixels. @param {Pen} pen @param {number} side */
  drawMarks(pen, side) {
    const chosen = this.boundsOfChosen(side);
    if (chosen) pen.spotlight(chosen);
    for (const mark of marksOf(this.view, side)) {
      const style = this.styleFor(pen, mark.entity);
      if (this.isChosen(mark.entity)) pen.colliders(mark, side);
      if (this.mode !== 'difference' || mark.sides.every((place) => place?.shows !== 'pixels'))
        pen.mark(mark, side, { ...style, isOutlined: this.isOutlined(this.view, mark, side) });
    }
  }

  /** @param {number} side */
  drawSide(side) {
    const canvas = /** @type {HTMLCanvasElement} */ ($(side === AFTER ? 'after' : 'before'));
    const pen = new Pen(canvas, this.size, this.middle, this.zoom), isMarked = $('marks').ariaPressed === 'true';
    this.drawPictures(pen, side, isMarked);
    if (isMarked) this.drawMarks(pen, side);
  }

  // Pointing

  /** The smallest marker, collider or box around a point. @param {number[]} point @param {number} side */
  shapeAt(point, side) {
    const near = NEAR / this.zoom, around = [point[0] - near, point[1] - near, point[0] + near, point[1] + near];
    let smallest, least = Infinity;
    for (const mark of marksOf(this.view, side)) {
      const bounds = (mark.sides[side] ?? mark.sides[1 - side])?.bounds;
      if (!bounds || !overlap(bounds, around) || mark.cells.length || this.isOutlined(this.view, mark, side)) continue;
      if (widthOf(bounds) + heightOf(bounds) < least) [smallest, least] = [mark, widthOf(bounds) + heightOf(bounds)];
    }
    return smallest;
  }

  /** The words for an entity's pixels, and the card that they are marked for. @param {number} index */
  stateOf(index) {
    const { owner, difference, by_cells: isByCells } = this.entities[index];
    const card = owner === undefined ? undefined : this.cards.get(owner);
    if (isByCells) return { state: 'this cell is unchanged' };
    if (!card) return { state: this.absent.some(Boolean) ? '' : 'unchanged' };
    if (owner !== index) return { card, state: difference ?? 'its parent changed' };
    return { card, state: card.changes.length ? card.kind : (difference ?? 'its source changed') };
  }

  /**
   * What is at a pixel of the stage. In front are changed cells and markers, then changed pixels, then other shapes.
   * @param {number[]} pixel
   * @returns {{side: number, name?: string, state?: string, card?: Card}}
   */
  describe(pixel) {
    const isBefore = this.mode === 'before' || (this.mode === 'slider' && pixel[0] < this.split * this.size[0]);
    const side = isBefore ? BEFORE : AFTER, point = this.pointAt(pixel);
    /** @param {number} index */
    const named = (index) => ({ side, name: pathOf(this.entities, index, side) });
    for (const mark of marksOf(this.view, side)) {
      const kind = cellAt(mark, point);
      if (kind) return { ...named(mark.entity), card: this.cards.get(mark.entity), state: CELL_STATES[kind] };
    }
    const layer = this.shownLayers().findLast(({ picture }) => holds(picture.bounds, point));
    const index = layer ? entityAt(layer.picture, layer.ids[side], point) : -1;
    const drawn = index < 0 ? { side, card: undefined } : { ...named(index), ...this.stateOf(index) };
    const shape = this.shapeAt(point, side);
    if (!shape || (drawn.card && shape.sides.every((place) => place?.shows !== 'marker'))) return drawn;
    const card = this.cards.get(shape.entity);
    return { ...named(shape.entity), card, state: card?.kind };
  }
}
