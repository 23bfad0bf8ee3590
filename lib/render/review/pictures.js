// The pictures of a view, decoded, and what can be found in them.
/* global element, BEFORE, AFTER, pngAddress */
/* exported DIMMED, widthOf, heightOf, middleOf, join, overlap, holds, contains, colorsOf, idsOf, outlinesOf, entityAt,
   ALL_SEEN, marksOf, isWholeScene, visibility, openingView */

const ROW_ABOVE = -2, DIFFERENCE = '#ff3df5', DIMMED = 0.3;
const UNSEEN = 0, PART_SEEN = 1, ALL_SEEN = 2;

/** @param {Bounds} b */
const widthOf = (b) => b[2] - b[0];
/** @param {Bounds} b */
const heightOf = (b) => b[3] - b[1];
/** @param {Bounds} b */
const middleOf = (b) => [(b[0] + b[2]) / 2, (b[1] + b[3]) / 2];
/** @param {Bounds} a @param {Bounds} b */
const join = (a, b) => a.map((edge, i) => (i < 2 ? Math.min : Math.max)(edge, b[i]));
/** @param {Bounds} a @param {Bounds} b */
const overlap = (a, b) => a[0] <= b[2] && b[0] <= a[2] && a[1] <= b[3] && b[1] <= a[3];
/** @param {Bounds} b @param {number[]} point */
const holds = (b, [x, y]) => overlap(b, [x, y, x, y]);
/** @param {Bounds} outer @param {Bounds} inner */
const contains = (outer, inner) => holds(outer, inner) && holds(outer, inner.slice(2));

/** @param {string} base64 */
async function decodePng(base64) {
  const image = Object.assign(element('img'), { src: pngAddress(base64) });
  await new Promise((resolve) => (image.onload = image.onerror = resolve));
  return image;
}

/** @param {HTMLImageElement} image */
function canvasLike({ width, height }) {
  const canvas = Object.assign(element('canvas'), { width, height });
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
}

/**
 * Before, after and their difference. Each is made when it is first asked for.
 * @typedef {(() => HTMLImageElement | HTMLCanvasElement)[]} Colors
 * @param {Picture} picture
 * @returns {Promise<Colors>}
 */
async function colorsOf({ sides, scale }) {
  const [patch, later] = await Promise.all(sides.map((side) => (side?.png ? decodePng(side.png) : null)));
  const whole = /** @type {HTMLImageElement} */ (later ?? patch);
  const [x, y] = [sides[BEFORE]?.x ?? 0, sides[BEFORE]?.y ?? 0].map((at) => at * scale);
  /** @param {(pen: CanvasRenderingContext2D) => void} paint */
  const once = (paint) => {
    /** @type {CanvasRenderingContext2D | undefined} */
    let pen;
    return () => {
      if (!pen) paint((pen = canvasLike(whole)));
      return pen.canvas;
    };
  };
  const before = once((pen) => {
    pen.drawImage(whole, 0, 0);
    if (patch) pen.drawImage(patch, x, y);
  });
  const difference = once((pen) => {
    if (patch) pen.drawImage(patch, x, y);
    Object.assign(pen, { globalCompositeOperation: 'source-in', fillStyle: DIFFERENCE });
    pen.fillRect(0, 0, whole.width, whole.height);
    Object.assign(pen, { globalCompositeOperation: 'destination-over', globalAlpha: DIMMED }).drawImage(whole, 0, 0);
    Object.assign(pen, { globalAlpha: 1, fillStyle: '#000' }).fillRect(0, 0, whole.width, whole.height);
  });
  return [before, () => whole, difference];
}

/** The entity at each pixel of each side. @param {Picture} picture */
function idsOf({ width, height, sides }) {
  const all = [];
  let ids = new Int32Array(width * height).fill(-1);
  for (const side of [AFTER, BEFORE]) {
    const { x, y, width: across, runs } = sides[side] ?? { x: 0, y: 0, width, runs: [] };
    all[side] = ids = ids.slice();
    for (let i = 0, at = y * width + x, column = 0; i < runs.length; i += 2) {
      for (let left = runs[i]; left > 0; left--, at++) {
        ids[at] = runs[i + 1] === ROW_ABOVE ? ids[at - width] : runs[i + 1];
        if (++column === across) [at, column] = [at + width - across, 0];
      }
    }
  }
  return all;
}

/**
 * The edges of each owner's pixels, in the view's units.
 * @param {Picture} picture @param {Int32Array} ids @param {Entity[]} entities
 */
function outlinesOf({ bounds, width, height }, ids, entities) {
  const ownerOf = Int32Array.from(entities, (entity) => (entity.by_cells ? -1 : (entity.owner ?? -1)));
  const owners = new Int32Array(ids.length).fill(-1), rows = new Uint8Array(height), columns = new Uint8Array(width);
  for (let at = 0; at < ids.length; at++) {
    if (ids[at] < 0 || ownerOf[ids[at]] < 0) continue;
    owners[at] = ownerOf[ids[at]];
    rows[Math.floor(at / width)] = columns[at % width] = 1;
  }
  /** @param {number} x @param {number} y @returns {[number, number]} */
  const placeOf = (x, y) => [bounds[0] + (x * widthOf(bounds)) / width, bounds[1] + (y * heightOf(bounds)) / height];
  /** @type {Map<number, Path2D>} */
  const paths = new Map();
  /**
   * Follows a row or a column, and draws the sides of its pixels that face another owner.
   * @param {number} start @param {number} step @param {number} count
   * @param {number} beside From a pixel to the one that it faces.
   * @param {(along: number) => [number, number]} place
   */
  function trace(start, step, count, beside, place) {
    for (let i = 0, from = 0, current = -1; i <= count; i++) {
      const at = start + i * step, owner = i < count && owners[at] !== owners[at + beside] ? owners[at] : -1;
      if (owner === current) continue;
      if (current >= 0) {
        const path = paths.get(current) ?? new Path2D();
        paths.set(current, path);
        path.moveTo(...place(from));
        path.lineTo(...place(i));
      }
      [from, current] = [i, owner];
    }
  }
  for (const back of [0, 1]) {
    for (let y = 1; y < height; y++)
      if (rows[y - back]) trace((y - back) * width, 1, width, back ? width : -width, (x) => placeOf(x, y));
    for (let x = 1; x < width; x++)
      if (columns[x - back]) trace(x - back, width, height, back ? 1 : -1, (y) => placeOf(x, y));
  }
  return paths;
}

/** @param {Picture} picture @param {Int32Array} ids @param {number[]} point Within the picture. */
function entityAt({ bounds, width, height }, ids, [x, y]) {
  const column = Math.min(width - 1, Math.floor(((x - bounds[0]) / widthOf(bounds)) * width));
  return ids[Math.min(height - 1, Math.floor(((y - bounds[1]) / heightOf(bounds)) * height)) * width + column];
}

/** Those that are drawn over one side's picture. @param {View} view @param {number} side */
const marksOf = (view, side) => (side === BEFORE && view.earlier_marks) || view.marks;

/** Whether it goes on beyond its pictures, as a camera's view does not. @param {View} view */
const isWholeScene = (view) => Boolean(view.backgrounds);

/**
 * How much of one side of a mark a view shows.
 * @param {View} view @param {Mark | undefined} mark @param {number} side
 */
function visibility(view, mark, side) {
  const bounds = mark?.sides[side]?.bounds, shown = view.pictures[0].bounds;
  if (!bounds) return UNSEEN;
  if (isWholeScene(view) || contains(shown, bounds)) return ALL_SEEN;
  return overlap(shown, bounds) ? PART_SEEN : UNSEEN;
}

/** The first view, unless another shows more of the changes. @param {View[]} views */
function openingView(views) {
  /** @param {View} view @param {number} side */
  const seen = (view, side) => marksOf(view, side).reduce((sum, mark) => sum + visibility(view, mark, side), 0);
  /** @param {View} view */
  const count = (view) => seen(view, BEFORE) + seen(view, AFTER);
  return views.reduce((best, view) => (count(view) > count(best) ? view : best));
}
