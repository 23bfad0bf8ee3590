// The first screen: every file, with the most changed scenes first.
/* global $, element, BEFORE, AFTER, KINDS, addressOf, nameOf, folderOf, cardsOf, widthOf, heightOf, middleOf, colorsOf,
   openingView, Pen */
/* exported buildOverview, filterOverview, countsElement, plural */

const THUMBNAIL = [320, 180];

/** @param {number} count @param {string} noun */
const plural = (count, noun) => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** The light or the background can differ although no entity does. @param {ChangedFile} file Which is drawn. */
function looksTheSame({ absent, views }) {
  return !absent?.some(Boolean) && views?.every((view) => view.pictures.every(({ sides }) => !sides[BEFORE]?.png));
}

/** @param {ChangedFile} file @param {Card[]} cards */
function countsElement(file, cards) {
  const counts = element('span', '', 'counts'), listed = cards.filter((card) => card.changes.length);
  const whole = listed.find((card) => !card.name && card.kind !== 'changed');
  if (whole) counts.append(element('span', `file ${whole.kind}`, whole.kind));
  for (const kind of whole ? [] : KINDS) {
    const count = listed.filter((card) => card.kind === kind).length;
    if (count) counts.append(element('span', `${count} ${kind}`, kind));
  }
  if (cards.length > listed.length) counts.append(element('span', `${cards.length - listed.length} affected`, 'note'));
  if (!cards.length && file.views)
    counts.append(element('span', looksTheSame(file) ? 'no difference is drawn' : 'looks different', 'note'));
  return counts;
}

/** @param {HTMLCanvasElement} canvas @param {View[]} views @param {Card[]} cards */
async function drawThumbnail(canvas, views, cards) {
  const view = openingView(views), [picture] = view.pictures, { bounds } = picture;
  const side = picture.sides[AFTER] ? AFTER : BEFORE;
  const colors = await colorsOf(picture), kinds = new Map(cards.map((card) => [card.entity, card.kind]));
  const zoom = Math.min(THUMBNAIL[0] / widthOf(bounds), THUMBNAIL[1] / heightOf(bounds));
  const pen = new Pen(canvas, THUMBNAIL, middleOf(bounds), zoom);
  if (view.backgrounds) pen.fill(pen.bounds, `rgb(${view.backgrounds[side]})`);
  else pen.clip(bounds);
  pen.image(colors[AFTER](), bounds);
  for (const mark of view.marks)
    pen.mark(mark, side, { kind: kinds.get(mark.entity) ?? 'changed', width: 1.5, isOutlined: false });
  canvas.ariaBusy = 'false';
}

/** It is drawn when it is scrolled into sight. @param {View[]} views @param {Card[]} cards */
function thumbnailElement(views, cards) {
  const canvas = Object.assign(element('canvas'), { ariaBusy: 'true' });
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    drawThumbnail(canvas, views, cards);
  }, { rootMargin: '400px' });
  observer.observe(canvas);
  return canvas;
}

/** @param {string[]} paths */
function namesOf(paths) {
  const names = paths.slice(0, 2).map(nameOf).join(', ');
  return paths.length > 2 ? `${names} and ${paths.length - 2} more` : names;
}

/** @param {ChangedFile} file @param {string[]} users The scenes that show it. */
function fileElement(file, users) {
  const item = element('li'), link = element('a'), cards = cardsOf(file);
  Object.assign(link, { href: addressOf({ file: file.file }), title: file.file });
  if (file.views) link.append(thumbnailElement(file.views, cards));
  link.append(element('strong', nameOf(file.file)), element('span', folderOf(file.file), 'note folder'));
  link.append(countsElement(file, cards));
  if (!file.changes.length && file.uses.length) link.append(element('span', `Uses ${namesOf(file.uses)}`, 'note'));
  if (!file.absent && users.length) link.append(element('span', `Shown in ${plural(users.length, 'scene')}`, 'note'));
  item.dataset.words = [file.file, ...file.uses, ...cards.map((card) => card.name)].join('\n').toLowerCase();
  item.append(link);
  return item;
}

/** @param {ChangedFile[]} files @param {Map<string, string[]>} users */
function buildOverview(files, users) {
  for (const file of files) {
    const list = !file.absent ? 'others' : !file.views ? 'undrawn' : file.changes.length ? 'scenes' : 'affected';
    $(list).append(fileElement(file, users.get(file.file) ?? []));
  }
  filterOverview('');
}

/** Keeps the files that have every word in their path, in a change's name, or in what they use. @param {string} text */
function filterOverview(text) {
  const words = text.toLowerCase().split(/\s+/);
  let total = 0;
  for (const section of $('overview').querySelectorAll('section')) {
    const items = [...section.querySelectorAll('li')];
    for (const item of items) item.hidden = !words.every((word) => item.dataset.words?.includes(word));
    const count = items.filter((item) => !item.hidden).length;
    section.hidden = !count;
    section.querySelector('h2 span')?.replaceChildren(`${count}`);
    total += count;
  }
  $('nothing').textContent = total ? '' : text ? 'No file matches.' : 'Nothing has changed.';
}
