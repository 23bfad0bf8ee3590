// What the address shows, and the mouse, fingers and keys.
// The address is #file=PATH&change=KEY&view=LABEL&show=MODE&at=BOUNDS, and each part may be missing.
/* global $, element, AFTER, addressOf, nameOf, cardsOf, cardElement, fileLink, buildOverview, filterOverview,
   countsElement, plural, isWhole, Viewer */

/** @type {Review} */
const review = JSON.parse($('data').textContent ?? '');
const filter = /** @type {HTMLInputElement} */ ($('filter'));
/** A review of one file has no overview. */
const onlyFile = review.files.length === 1 ? review.files[0] : undefined;
const LINKS_UNFOLDED = 4;
const DRAG = 4, STEP = 16; // in pixels
const ADDRESS_DELAY = 200; // in milliseconds, since browsers limit how often the address may change
let addressTimer = 0;

/** For each changed file, the scenes that show it. @type {Map<string, string[]>} */
const users = new Map();

/**
 * @typedef {object} OpenFile
 * @property {ChangedFile} file
 * @property {Map<Card, HTMLElement>} items In the order of the list.
 * @property {Card} [chosen]
 * @property {Viewer} [viewer]
 * @property {number[]} [cursor] Where the arrow keys point.
 */
/** @type {OpenFile | undefined} */
let opened;

// One file

/** @param {string} label @param {string[]} paths */
function linksElement(label, paths) {
  const list = element('details', '', 'links');
  list.open = paths.length <= LINKS_UNFOLDED;
  list.hidden = !paths.length;
  list.append(element('summary', label), ...paths.map(fileLink));
  return list;
}

/** @param {ChangedFile} file */
function notesOf(file) {
  const shownIn = users.get(file.file) ?? [], omitted = [...new Set(file.not_drawn)];
  const notDrawn = element('details', '', 'note');
  const isOneSided = file.views && file.changes.some((change) => !change.name && isWhole(change));
  const reasons = isOneSided ? [] : [...new Set(file.absent)].filter(Boolean);
  notDrawn.hidden = !omitted.length;
  notDrawn.append(element('summary', `Not drawn (${omitted.length})`), ...omitted.map((what) => element('p', what)));
  return [
    ...reasons.map((why) => element('p', `${file.views ? 'One side has no' : 'No'} picture: ${why}.`, 'note')),
    linksElement(`Uses ${plural(file.uses.length, 'changed file')}`, file.uses),
    linksElement(`Shown in ${plural(shownIn.length, 'scene')}`, shownIn),
    notDrawn,
  ];
}

/** @param {ChangedFile} file */
function openFile(file) {
  const cards = cardsOf(file), items = new Map(cards.map((card) => [card, cardElement(file, card)]));
  $('listed').replaceChildren();
  $('unlisted').replaceChildren();
  items.forEach((item, card) => $(card.changes.length ? 'listed' : 'unlisted').append(item));
  $('unlisted-title').hidden = !$('unlisted').firstChild;
  $('notes').replaceChildren(...notesOf(file));
  $('counts').replaceChildren(countsElement(file, cards));
  $('path').replaceChildren(element('strong', nameOf(file.file)));
  $('path').title = file.file;
  $('changes').scrollTop = 0;
  $('viewer').hidden = !file.views;
  $('tip').hidden = $('cursor').hidden = true;
  return { file, items, viewer: file.views && new Viewer(file, cards, writeAddressSoon) };
}

/** @param {OpenFile} open @param {Card | undefined} card */
function showChosen(open, card) {
  if (open.chosen) open.items.get(open.chosen)?.removeAttribute('aria-current');
  open.chosen = card;
  const item = card && open.items.get(card);
  item?.setAttribute('aria-current', 'true');
  item?.querySelector('a')?.focus({ preventScroll: true });
  item?.scrollIntoView({ block: 'nearest' });
  open.viewer?.choose(card);
  $('tip').hidden = true;
  showRemark();
}

function showRemark() {
  $('status').textContent = opened?.viewer?.remark() ?? '';
}

// The address

/** Only those that the filter keeps. */
const overviewLinks = () => /** @type {HTMLAnchorElement[]} */ ([...$('overview').querySelectorAll('li:not([hidden]) > a')]);

/** @param {HTMLAnchorElement} link */
const leadsToOpened = (link) => opened && link.getAttribute('href') === addressOf({ file: opened.file.file });

function followAddress() {
  const parts = new URLSearchParams(location.hash.slice(1));
  const file = review.files.find((changed) => changed.file === parts.get('file')) ?? onlyFile;
  document.body.dataset.screen = file ? 'file' : 'overview';
  if (file !== opened?.file) {
    opened?.viewer?.close();
    if (!file) overviewLinks().find(leadsToOpened)?.focus();
    opened = file && openFile(file);
  }
  if (!opened) return;
  showChosen(opened, [...opened.items.keys()].find((card) => card.key === parts.get('change')));
  opened.viewer?.restore(parts);
  showRemark();
}

/** It adds nothing to the history, so going back leaves the file. */
function writeAddress() {
  if (!opened) return;
  const { file, chosen, viewer } = opened;
  const parts = { file: file.file, ...(chosen && { change: chosen.key }), ...viewer?.addressParts() };
  history.replaceState(null, '', addressOf(parts));
}

/** Unless a link has changed the address by then. */
function writeAddressSoon() {
  const { hash } = location;
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => location.hash === hash && writeAddress(), ADDRESS_DELAY);
}

/** @param {string} address */
function goTo(address) {
  history.pushState(null, '', address);
  followAddress();
}

/** @param {Card | undefined} card */
function choose(card) {
  if (!opened) return;
  showChosen(opened, card);
  writeAddress();
}

/** @param {number} step */
function goToFile(step) {
  const links = overviewLinks(), at = links.findIndex(leadsToOpened);
  const next = links.at((at < 0 ? Math.min(step, 0) : at + step) % links.length);
  if (next && !leadsToOpened(next)) goTo(next.hash);
}

/** @param {number} step */
function goToChange(step) {
  if (!opened) return goToFile(step);
  const cards = [...opened.items.keys()], at = opened.chosen ? cards.indexOf(opened.chosen) + step : Math.min(step, 0);
  choose(cards.at(at % cards.length));
}

// The pointer

/** @param {MouseEvent} event */
function pixelOf(event) {
  const box = $('stage').getBoundingClientRect();
  return [event.clientX - box.left, event.clientY - box.top];
}

/** Names what is at a pixel of the stage, and returns its card. @param {Viewer} viewer @param {number[]} pixel */
function pointAt(viewer, pixel) {
  const { side, name, state, card } = viewer.describe(pixel), [x, y] = pixel, [width, height] = viewer.size;
  /** @param {boolean} flips */
  const aside = (flips) => (flips ? 'calc(-100% - 14px)' : '14px');
  const translate = `${aside(x > width / 2)} ${aside(y > height - 80)}`;
  Object.assign($('tip').style, { left: `${x}px`, top: `${y}px`, translate });
  Object.assign($('tip'), { hidden: !name, className: card?.kind ?? '' });
  $('tip').replaceChildren(element('strong', nameOf(name ?? '')), element('span', state, 'note'));
  const words = [name, state].filter(Boolean).join(', ');
  $('status').textContent = name ? `${side === AFTER ? 'After' : 'Before'}: ${words}` : viewer.remark();
  return card;
}

/** @param {number[]} a @param {number[]} b */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/**
 * One finger or the mouse pans, and with another finger down it zooms too.
 * @param {Viewer} viewer @param {number[]} from @param {number[]} to @param {number[]} [other]
 */
function dragPicture(viewer, from, to, other) {
  viewer.pan(to.map((at, i) => (at - from[i]) / (other ? 2 : 1)));
  if (!other || !distance(from, other)) return;
  viewer.zoomBy(distance(to, other) / distance(from, other), to.map((at, i) => (at + other[i]) / 2));
}

/** A press that does not move chooses what is under it. */
function listenToPointers() {
  const stage = $('stage'), divider = $('divider');
  /** @type {Map<number, number[]>} */
  const pressed = new Map();
  let travelled = 0;
  stage.onpointerdown = (event) => {
    if (event.button || /** @type {HTMLElement} */ (event.target).closest('button')) return;
    if (event.target === divider) return divider.setPointerCapture(event.pointerId);
    travelled = pressed.size ? DRAG : 0;
    pressed.set(event.pointerId, pixelOf(event));
    stage.setPointerCapture(event.pointerId);
  };
  stage.onpointermove = (event) => {
    const viewer = opened?.viewer, now = pixelOf(event), last = pressed.get(event.pointerId);
    if (!viewer) return;
    $('cursor').hidden = $('tip').hidden = true;
    if (divider.hasPointerCapture(event.pointerId)) return viewer.slide(now[0] / viewer.size[0]);
    if (!last) {
      if (event.target === stage) pointAt(viewer, now);
      return;
    }
    dragPicture(viewer, last, now, [...pressed.values()].find((pixel) => pixel !== last));
    travelled += distance(now, last);
    pressed.set(event.pointerId, now);
  };
  stage.onpointerup = (event) => {
    const isClick = pressed.delete(event.pointerId) && travelled < DRAG;
    const card = isClick && opened?.viewer && pointAt(opened.viewer, pixelOf(event));
    if (card) choose(card);
  };
  stage.onpointercancel = (event) => pressed.delete(event.pointerId);
  stage.onpointerleave = () => ($('tip').hidden = true);
  stage.addEventListener('wheel', (event) => {
    event.preventDefault();
    const notches = event.deltaY / (event.deltaMode ? 3 : event.ctrlKey ? 20 : 100);
    opened?.viewer?.zoomBy(1.25 ** -notches, pixelOf(event));
  }, { passive: false });
}

// The keys

/** The picture follows a cursor that leaves it. @param {OpenFile} open @param {Viewer} viewer @param {number[]} step */
function moveCursor(open, viewer, step) {
  const wanted = (open.cursor ?? viewer.size.map((length) => length / 2)).map((at, i) => at + step[i]);
  const cursor = (open.cursor = wanted.map((at, i) => Math.max(0, Math.min(at, viewer.size[i] - 1))));
  viewer.pan(cursor.map((at, i) => at - wanted[i]));
  Object.assign($('cursor').style, { left: `${cursor[0]}px`, top: `${cursor[1]}px` });
  $('cursor').hidden = false;
  return pointAt(viewer, cursor);
}

/** These keys keep their usual meaning elsewhere. Returns whether it took one. @param {KeyboardEvent} event */
function onPictureKey({ key, target, shiftKey }) {
  const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1], Enter: [0, 0] }[key];
  if (!way || !opened?.viewer || (target !== $('stage') && target !== $('divider'))) return false;
  if (target === $('divider')) {
    opened.viewer.slide(opened.viewer.split + way[0] / 20);
  } else {
    const card = moveCursor(opened, opened.viewer, way.map((part) => part * (shiftKey ? 1 : STEP)));
    if (key === 'Enter' && card) choose(card);
  }
  return true;
}

/** @param {string} text */
function setFilter(text) {
  filter.value = text;
  filterOverview(text);
}

function goBack() {
  if (opened?.chosen) choose(undefined);
  else if (!opened) setFilter('');
  else if (!onlyFile) goTo('#all');
}

/** What each key does. A button with `data-key` does the same. @type {Record<string, () => void>} */
const ACTIONS = {
  n: () => goToChange(1),
  p: () => goToChange(-1),
  j: () => goToFile(1),
  k: () => goToFile(-1),
  b: () => opened?.viewer?.setMode('before'),
  s: () => opened?.viewer?.setMode('slider'),
  a: () => opened?.viewer?.setMode('after'),
  d: () => opened?.viewer?.setMode('difference'),
  v: () => opened?.viewer?.nextView(),
  m: () => {
    $('marks').ariaPressed = `${$('marks').ariaPressed !== 'true'}`;
    opened?.viewer?.update();
  },
  '+': () => opened?.viewer?.zoomBy(1.5),
  '=': () => opened?.viewer?.zoomBy(1.5),
  '-': () => opened?.viewer?.zoomBy(1 / 1.5),
  0: () => opened?.viewer?.fit(),
  '/': () => {
    if (opened && !onlyFile) goTo('#all');
    filter.focus();
  },
  escape: goBack,
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  if (event.target === filter && !opened && key !== 'escape') {
    if (key === 'enter') goToFile(1);
    return;
  }
  if (Object.hasOwn(ACTIONS, key)) {
    ACTIONS[key]();
    showRemark();
  } else if (!onPictureKey(event)) {
    return;
  }
  event.preventDefault();
}

/**
 * A click on a card chooses it, unless it selects text, unfolds something or follows another link.
 * @param {MouseEvent} event
 */
function onListClick(event) {
  const target = /** @type {HTMLElement} */ (event.target), item = target.closest('.card');
  if (event.ctrlKey || event.metaKey || event.shiftKey || target.closest('summary, a:not(.title)')) return;
  if (!opened || !item || (!target.closest('a') && !document.getSelection()?.isCollapsed)) return;
  event.preventDefault();
  choose([...opened.items].find(([, own]) => own === item)?.[0]);
}

function listen() {
  listenToPointers();
  document.onkeydown = onKey;
  for (const button of document.querySelectorAll('button')) button.onclick = ACTIONS[button.dataset.key ?? ''];
  $('tools').onclick = showRemark;
  $('changes').onclick = onListClick;
  $('stage').onblur = () => ($('cursor').hidden = true);
  filter.oninput = () => filterOverview(filter.value);
  addEventListener('hashchange', followAddress);
  new ResizeObserver(() => opened?.viewer?.resize()).observe($('stage'));
}

for (const { file, uses } of review.files)
  for (const used of uses) users.set(used, [...(users.get(used) ?? []), file]);
$('revisions').textContent = `${review.before} → ${review.after}`.replace(/\b([0-9a-f]{10})[0-9a-f]{30,}/g, '$1');
if (onlyFile) {
  document.body.classList.add('alone');
  $('counts').after($('revisions'));
}
listen();
buildOverview(review.files, users);
followAddress();
