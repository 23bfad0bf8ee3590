// A card holds the changes of one entity or resource.
/* global element */
/* exported BEFORE, AFTER, KINDS, addressOf, nameOf, folderOf, pathOf, cardsOf, cardElement, fileLink, isWhole */

const BEFORE = 0, AFTER = 1;
/** @type {Kind[]} */
const KINDS = ['added', 'removed', 'changed'];
const ROWS_UNFOLDED = 6;

/**
 * @typedef {object} Card
 * @property {string} key Names it in a link.
 * @property {string} name
 * @property {Kind} kind
 * @property {Change[]} changes None if only what it uses or what is around it changed.
 * @property {number} [entity]
 * @property {string[]} [differences] Of those that it owns.
 */

/** @param {Record<string, string>} parts As page.js describes them. */
const addressOf = (parts) => '#' + new URLSearchParams(parts).toString().replace(/%2[FC]/g, decodeURIComponent);

/** @param {string} path */
const nameOf = (path) => path.slice(path.lastIndexOf('/') + 1);
/** With its last slash. @param {string} path */
const folderOf = (path) => path.slice(0, path.lastIndexOf('/') + 1);

/** @param {string} path */
function fileLink(path) {
  return Object.assign(element('a', nameOf(path)), { href: addressOf({ file: path }), title: path });
}

/** @param {Entity[]} entities @param {number} index @param {number} side */
function pathOf(entities, index, side) {
  const names = [];
  for (let /** @type {number | undefined} */ at = index; at !== undefined; at = entities[at].parent)
    names.push(entities[at].names[side] ?? entities[at].names[1 - side]);
  return names.reverse().join('/');
}

/** Whether it adds or removes an entity, a resource or the file. @param {Change} change */
const isWhole = (change) => !change.component && !change.field && (change.kind === 'added' || change.kind === 'removed');

/** @param {ChangedFile} file */
function listedCards(file) {
  /** @type {Map<string, Card>} */
  const cards = new Map();
  for (const change of file.changes) {
    const kind = isWhole(change) ? /** @type {Kind} */ (change.kind) : 'changed';
    const identity = JSON.stringify([change.id, change.name, kind]);
    const card = cards.get(identity) ?? { key: '', name: change.name, kind, changes: [], entity: change.entity };
    card.changes.push(change);
    cards.set(identity, card);
  }
  return [...cards.values()];
}

/** Those that share a name are numbered, past any entity whose own name is "Crate:2". @param {Card[]} cards */
function assignKeys(cards) {
  const names = new Set(cards.map((card) => card.name)), counts = new Map();
  for (const card of cards) {
    const name = card.name || 'file';
    let count = (counts.get(name) ?? 0) + 1;
    while (count > 1 && names.has(`${name}:${count}`)) count++;
    counts.set(name, count);
    card.key = count > 1 ? `${name}:${count}` : name;
  }
}

/** The listed changes, and then what differs although no change names it. @param {ChangedFile} file */
function cardsOf(file) {
  const cards = listedCards(file), entities = file.entities ?? [];
  const byEntity = new Map(cards.map((card) => [card.entity, card]));
  entities.forEach(({ names, owner }, entity) => {
    if (owner !== entity || byEntity.has(entity)) return;
    const kind = names[BEFORE] === null ? 'added' : names[AFTER] === null ? 'removed' : 'changed';
    cards.push({ key: '', name: pathOf(entities, entity, AFTER), kind, changes: [], entity });
    byEntity.set(entity, cards[cards.length - 1]);
  });
  for (const { owner, difference } of entities) {
    const card = difference && byEntity.get(owner);
    if (card && !(card.differences ??= []).includes(difference)) card.differences.push(difference);
  }
  assignKeys(cards);
  return cards;
}

/** @param {Change} change */
function rowElement(change) {
  const row = element('p'), isBracketed = change.field.startsWith('[');
  const path = [change.component, change.field].filter(Boolean).join(isBracketed ? '' : '.');
  const saysKind = change.kind === 'changed' || (change.field && ['added', 'removed'].includes(change.kind));
  const label = isWhole(change) ? '' : saysKind ? path : `${path} ${change.kind.replace('id-', 'ID ')}`;
  if (label) row.append(element('span', label, 'note'));
  if (change.summary) row.append(element('span', change.summary));
  if (change.before !== null) row.append(element('del', change.before));
  if (change.after !== null) row.append(element('ins', change.after));
  return row;
}

/** Rows past the first few are made only when they are asked for. @param {Change[]} changes */
function rowElements(changes) {
  const shown = changes.length > ROWS_UNFOLDED + 1 ? ROWS_UNFOLDED : changes.length;
  const rows = changes.slice(0, shown).map(rowElement);
  if (shown === changes.length) return rows;
  const fold = element('details');
  fold.append(element('summary', `${changes.length - shown} more`));
  const unfold = () => changes.slice(shown).forEach((change) => fold.append(rowElement(change)));
  fold.addEventListener('toggle', unfold, { once: true });
  return [...rows, fold];
}

/** @param {ChangedFile} file @param {Card} card */
function causeElement(file, card) {
  const row = element('p'), source = file.entities?.[card.entity ?? -1]?.source;
  if (source) row.appendChild(element('span', 'An instance of ', 'note')).append(fileLink(source), ', which changed');
  if (!card.changes.length && card.differences) row.append(element('span', card.differences.join(', ')));
  return row;
}

/** @param {ChangedFile} file @param {Card} card */
function cardElement(file, card) {
  const item = element('li', '', `card ${card.kind}`), title = element('a', '', 'title');
  const name = card.name || 'The file', path = element('span', '', 'name');
  title.href = addressOf({ file: file.file, change: card.key });
  const ancestors = element('span', '', 'note');
  for (const part of folderOf(name).split('/').slice(0, -1)) ancestors.append(`${part}/`, element('wbr'));
  path.append(ancestors, element('strong', nameOf(name)));
  title.append(path, element('em', card.kind));
  item.append(title, causeElement(file, card), ...rowElements(card.changes));
  return item;
}
