// Drawing marks on a canvas. Places are in the view's units, and widths in pixels of the screen.
/* global AFTER, widthOf, heightOf, middleOf */
/* exported Pen, cellAt */

const COLORS = { added: '#3ee68b', removed: '#ff5d73', changed: '#ffc93c' }, COLLIDER = '#7cb7ff';
const TOO_SMALL = 16, RING = 15, MARKER = 7, ARROWHEAD = 12;

/** @typedef {{color: string, width: number, dashed?: boolean}} Line */

/** @param {Path2D} path @param {number[]} points */
function addPolygon(path, points) {
  for (let i = 0; i < points.length; i += 2) path[i ? 'lineTo' : 'moveTo'](points[i], points[i + 1]);
  path.closePath();
  return path;
}

/** @param {number[]} points In pairs. */
function linesPath(points) {
  const path = new Path2D();
  for (let i = 0; i < points.length; i += 4) {
    path.moveTo(points[i], points[i + 1]);
    path.lineTo(points[i + 2], points[i + 3]);
  }
  return path;
}

/** @type {WeakMap<Mark, {kind: Kind, inside: Path2D, edge: Path2D}[]>} */
const cellPaths = new WeakMap();

/** For each kind, its cells and the sides that they do not share. @param {Mark} mark */
function pathsOfCells(mark) {
  const paths = cellPaths.get(mark) ?? [...new Set(mark.cells.map((cell) => cell.kind))].map((kind) => {
    const inside = new Path2D(), sides = new Map(), cells = mark.cells.filter((cell) => cell.kind === kind);
    for (const { corners } of cells) {
      addPolygon(inside, corners);
      for (let i = 0; i < 8; i += 2) {
        const side = [corners[i], corners[i + 1], corners[(i + 2) % 8], corners[(i + 3) % 8]], key = `${middleOf(side)}`;
        if (!sides.delete(key)) sides.set(key, side);
      }
    }
    return { kind, inside, edge: linesPath([...sides.values()].flat()) };
  });
  cellPaths.set(mark, paths);
  return paths;
}

/** The kind of the changed cell at a point, if there is one. @param {Mark} mark @param {number[]} point */
function cellAt(mark, [x, y]) {
  return mark.cells.find(({ corners: c }) => {
    const turns = [0, 2, 4, 6].map((i) => {
      const next = (i + 2) % 8;
      return (c[next] - c[i]) * (y - c[i + 1]) - (c[next + 1] - c[i + 1]) * (x - c[i]);
    });
    return turns.every((turn) => turn >= 0) || turns.every((turn) => turn <= 0);
  })?.kind;
}

class Pen {
  /**
   * Clears a canvas of this size on the screen, with a point of the view at its middle.
   * @param {HTMLCanvasElement} canvas @param {number[]} size @param {number[]} middle @param {number} zoom
   */
  constructor(canvas, [width, height], [x, y], zoom) {
    const sharp = devicePixelRatio;
    Object.assign(canvas, { width: Math.round(width * sharp), height: Math.round(height * sharp) });
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    this.context.scale(sharp, sharp);
    this.context.transform(zoom, 0, 0, zoom, width / 2 - x * zoom, height / 2 - y * zoom);
    this.pixel = 1 / zoom;
    /** @type {Bounds} */
    this.bounds = [x - width / 2 / zoom, y - height / 2 / zoom, x + width / 2 / zoom, y + height / 2 / zoom];
  }

  /** @param {Bounds} b @param {string} color */
  fill(b, color) {
    Object.assign(this.context, { fillStyle: color }).fillRect(b[0], b[1], widthOf(b), heightOf(b));
  }

  /** Nothing that follows is drawn outside it. @param {Bounds} b */
  clip(b) {
    this.context.rect(b[0], b[1], widthOf(b), heightOf(b));
    this.context.clip();
  }

  /** @param {boolean} isFaint Of what follows. */
  fade(isFaint) {
    this.context.globalAlpha = isFaint ? 0.3 : 1;
  }

  /**
   * Pixels that are much enlarged stay square.
   * @param {HTMLImageElement | HTMLCanvasElement} image @param {Bounds} b
   */
  image(image, b) {
    this.context.imageSmoothingEnabled = widthOf(b) / this.pixel < 2.5 * image.width;
    this.context.imageSmoothingQuality = 'medium';
    this.context.drawImage(image, b[0], b[1], widthOf(b), heightOf(b));
  }

  /** A dark rim keeps it in sight on any colour. @param {Path2D} path @param {Line} line */
  stroke(path, { color, width, dashed }) {
    const pen = Object.assign(this.context, { lineCap: dashed ? 'butt' : 'square' });
    pen.setLineDash(dashed ? [5 * this.pixel, 4 * this.pixel] : []);
    Object.assign(pen, { strokeStyle: '#0009', lineWidth: (width + 2) * this.pixel }).stroke(path);
    Object.assign(pen, { strokeStyle: color, lineWidth: width * this.pixel }).stroke(path);
  }

  /** @param {Bounds} b @param {Line} line */
  box([left, top, right, bottom], line) {
    this.stroke(addPolygon(new Path2D(), [left, top, right, top, right, bottom, left, bottom]), line);
  }

  /** @param {number[]} point @param {Line} line */
  marker([x, y], line) {
    const reach = MARKER * this.pixel;
    const path = addPolygon(new Path2D(), [x, y - reach, x + reach, y, x, y + reach, x - reach, y]);
    this.stroke(path, { ...line, dashed: false });
    if (!line.dashed) Object.assign(this.context, { fillStyle: line.color }).fill(path);
  }

  /** Around what is too small to notice. @param {Bounds} b @param {Line} line */
  ring(b, line) {
    if (Math.max(widthOf(b), heightOf(b)) > TOO_SMALL * this.pixel) return;
    const path = new Path2D(), [x, y] = middleOf(b);
    path.arc(x, y, RING * this.pixel, 0, 2 * Math.PI);
    this.stroke(path, line);
  }

  /** @param {number[]} ends @param {Line} line */
  arrow([fromX, fromY, x, y], line) {
    const length = Math.hypot(x - fromX, y - fromY), angle = Math.atan2(y - fromY, x - fromX);
    if (length < 2 * this.pixel) return;
    const head = Math.min(ARROWHEAD * this.pixel, length);
    /** @param {number} turn */
    const barb = (turn) => [x, y, x - head * Math.cos(angle + turn), y - head * Math.sin(angle + turn)];
    this.stroke(linesPath([fromX, fromY, x, y, ...barb(-0.5), ...barb(0.5)]), line);
  }

  /** Cells that this side lacks get only a thin line. @param {Mark} mark @param {number} side @param {number} width */
  cells(mark, side, width) {
    for (const { kind, inside, edge } of pathsOfCells(mark)) {
      const isThere = kind !== (side === AFTER ? 'removed' : 'added');
      if (isThere) Object.assign(this.context, { fillStyle: COLORS[kind] + '28' }).fill(inside);
      this.stroke(edge, isThere ? { color: COLORS[kind], width } : { color: COLORS[kind], width: 1 });
    }
  }

  /**
   * All of a mark but the outline of its pixels. Where it is on the other side is dashed.
   * @param {Mark} mark @param {number} side
   * @param {{kind: Kind, width: number, isOutlined: boolean}} style Pixels with no outline, such as covered ones, get a box.
   */
  mark(mark, side, { kind, width, isOutlined }) {
    const line = { color: COLORS[kind], width }, own = mark.sides[side], other = mark.sides[1 - side];
    const isElsewhere = other && !mark.cells.length && (!own || mark.arrows.length);
    if (isElsewhere) this.shape(other, { ...line, width: own ? 1 : width, dashed: true }, true);
    if (own) this.shape(own, line, !isOutlined && !mark.cells.length);
    this.cells(mark, side, width);
    const largest = mark.sides[AFTER] ?? own ?? other;
    if (largest && largest.shows !== 'marker') this.ring(largest.bounds, line);
    for (let i = 0; i < mark.arrows.length; i += 4) this.arrow(mark.arrows.slice(i, i + 4), { color: '#fff', width: 2 });
  }

  /** @param {NonNullable<Mark['sides'][0]>} side @param {Line} line @param {boolean} isBoxed */
  shape({ bounds, shows, lines }, line, isBoxed) {
    if (shows === 'marker') this.marker(middleOf(bounds), line);
    else if (shows === 'collider' && lines.length) this.stroke(linesPath(lines), line);
    else if (isBoxed) this.box(bounds, line);
  }

  /**
   * The colliders of what has pixels too. They would crowd the picture if all had them.
   * @param {Mark} mark @param {number} side
   */
  colliders(mark, side) {
    const own = mark.sides[side];
    if (own?.shows === 'pixels') this.stroke(linesPath(own.lines), { color: COLLIDER, width: 1 });
  }

  /** @param {Path2D} path @param {{kind: Kind, width: number}} style */
  outline(path, { kind, width }) {
    this.stroke(path, { color: COLORS[kind], width });
  }

  /** Dims all but an area. @param {Bounds} b */
  spotlight(b) {
    const path = new Path2D(), margin = 22 * this.pixel, all = this.bounds;
    path.rect(all[0], all[1], widthOf(all), heightOf(all));
    path.roundRect(b[0] - margin, b[1] - margin, widthOf(b) + 2 * margin, heightOf(b) + 2 * margin, margin / 2);
    Object.assign(this.context, { fillStyle: '#0006' }).fill(path, 'evenodd');
  }
}
