// The data that review.c puts in the page. A pair is [before, after]. Places are in the units of their view,
// which are sixty-fourths of a pixel, with y downwards. A list of points is x, y, x, y and so on.

/** @typedef {'added' | 'removed' | 'changed'} Kind */
/** @typedef {number[]} Bounds Left, top, right and bottom. */

/** @typedef {{before: string, after: string, files: ChangedFile[]}} Review The most changed file is first. */

/**
 * @typedef {object} ChangedFile
 * @property {string} file
 * @property {Change[]} changes
 * @property {string[]} uses The changed files that it shows.
 * @property {(string | null)[]} [absent] Only of a scene or a prefab: why a side has no picture.
 * @property {View[]} [views] Only if it is drawn, like the next two. The one that shows more is first.
 * @property {Entity[]} [entities] Those of both sides, each after its parent.
 * @property {string[]} [not_drawn]
 */

/**
 * @typedef {object} Change As sct_change.
 * @property {string} kind
 * @property {string} id
 * @property {string} name
 * @property {string} component
 * @property {string} field
 * @property {string | null} before
 * @property {string | null} after
 * @property {string | null} summary
 * @property {number} [entity]
 */

/**
 * @typedef {object} Entity
 * @property {(string | null)[]} names Null on a side that lacks it.
 * @property {number} [parent]
 * @property {number} [owner] The entity under which it is listed and marked.
 * @property {string} [difference] Such as "moved with its parent".
 * @property {boolean} [by_cells] Only its changed cells are marked.
 * @property {string} [source] The changed file that it is an instance of.
 */

/**
 * @typedef {object} View
 * @property {string} label
 * @property {Picture[]} pictures The first shows the view, and the rest are close-ups.
 * @property {Mark[]} marks
 * @property {Mark[]} [earlier_marks] For the earlier picture, if that has another camera.
 * @property {number[][]} [backgrounds] Red, green and blue. Only the whole scene has them: it goes on beyond its pictures.
 */

/**
 * If a picture has both sides, the earlier is only a part, which is laid over the later. Its PNG is clear where
 * the two are the same, and null if that is everywhere. Runs are pairs of a length and an entity, where -1 is none
 * and -2 repeats the row above.
 * @typedef {object} Picture
 * @property {Bounds} bounds
 * @property {number} width In pixels of the runs, as are the places of its sides.
 * @property {number} height
 * @property {number} scale A PNG has this many times as many.
 * @property {({x: number, y: number, width: number, png: string | null, runs: number[]} | null)[]} sides
 */

/**
 * @typedef {object} Mark Where an entity and those that it owns are.
 * @property {number} entity
 * @property {({bounds: Bounds, shows: 'pixels' | 'collider' | 'marker', lines: number[]} | null)[]} sides
 * @property {{kind: Kind, corners: number[]}[]} cells
 * @property {number[]} arrows
 */
