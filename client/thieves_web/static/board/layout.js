/** Where the piles go on a table of a given size. Everything is always in view, and nothing scrolls. */

/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** What to leave room for: the longest column, and the cards under the top of the waste.
 * @typedef {{columns: number, longest: number, buried: number, played: boolean, twoRows?: boolean}} Needs */
/** A column's box is all the room that it may use. With `lanes`, the columns are in two rows of that many.
 * @typedef {{columns: Box[], homes: Box[], stock: Box, waste: Box, tiles: Box, fits: boolean, lanes?: number}} Layout */
/** @typedef {(width: number, height: number, card: number, needs: Needs) => Layout} Arrangement */

export const CARD_SHAPE = 1.4;
const TILE_SHAPE = 1.95;
const WIDEST_CARD = 150;
const NARROWEST_CARD = 8;
const LEGIBLE_STEP = 19;
const LEGIBLE_TILE = 13;
const THUMB = 52;
const MARK_ROOM = 9;
const BETWEEN_ROWS = 12;
// What a column of a lane needs beyond a step for each card, in steps.
const LAST_CARD_STEPS = 2;

/** @param {number} width @param {number} height @param {Needs} needs */
export function layOut(width, height, needs) {
  /** With the largest cards that fit. @param {Arrangement} arrange */
  function best(arrange) {
    for (let card = Math.min(Math.floor(width / 4), WIDEST_CARD); card > NARROWEST_CARD; card--) {
      const layout = arrange(width, height, card, needs);
      if (layout.fits) return layout;
    }
    return arrange(width, height, NARROWEST_CARD, needs);
  }
  if (height > (needs.played ? 1 : 1.5) * width) {
    const one = best(oneRow);
    const two = needs.twoRows && one.columns[0].width < THUMB && best(twoRows);
    return two && two.columns[0].width > 1.2 * one.columns[0].width ? two : one;
  }
  const [above, beside] = [best(pilesAbove), best(pilesBeside)];
  return beside.stock.width > (needs.played ? 1 : 1.1) * above.stock.width ? beside : above;
}

/** A phone: home on top, and the stock under a thumb. The columns go between `top` and `bottom`.
 * @param {number} width @param {number} height @param {Needs} needs */
function upright(width, height, needs) {
  const home = Math.floor(Math.min(width / 8.7, height / 12));
  const { xs, gap } = across(width, home, 8);
  const big = Math.floor(Math.min(width / 6.4, height / 8));
  const room = width - 2 * big - 4 * gap;
  const tray = Math.max(big * CARD_SHAPE + MARK_ROOM, tilesHeight(room, width / 11, needs) + gap);
  const y = height - MARK_ROOM - big * CARD_SHAPE;
  return {
    top: home * CARD_SHAPE + 3 * gap,
    bottom: height - tray - MARK_ROOM,
    homes: eight((index) => cardBox(xs[index], gap, home)),
    stock: cardBox(width - gap - big, y, big),
    waste: cardBox(width - 2 * (gap + big), y, big),
    tiles: { x: gap, y: height - tray, width: room, height: tray - gap },
  };
}

/** @type {Arrangement} */
function oneRow(width, height, card, needs) {
  const { top, bottom, ...piles } = upright(width, height, needs);
  const { xs, fits } = across(width, card, needs.columns);
  return {
    ...piles,
    columns: xs.map((x) => ({ x, y: top, width: card, height: bottom - top })),
    // Width is what a phone lacks, so here the rare longest column is squeezed and the cards stay large.
    fits: fits && bottom - top >= 0.75 * columnHeight(card, needs.longest),
  };
}

/** Half as many cards across are nearly twice as wide. @type {Arrangement} */
function twoRows(width, height, card, needs) {
  const { top, bottom, ...piles } = upright(width, height, needs);
  const lanes = Math.ceil(needs.columns / 2);
  const { xs, fits } = across(width, card, lanes);
  const row = (bottom - top - BETWEEN_ROWS) / 2;
  const rows = [top, bottom - row].flatMap((y) => xs.map((x) => ({ x, y, width: card, height: row })));
  return {
    ...piles,
    lanes,
    columns: rows.slice(0, needs.columns),
    fits: fits && row >= columnHeight(card, 4),
  };
}

/** In two rows, a long column takes the room that the other in its lane can spare.
 * @param {Layout} layout @param {number[]} lengths of the columns @returns {Layout} */
export function shareLanes(layout, lengths) {
  const { lanes } = layout;
  if (!lanes) return layout;
  const columns = layout.columns.map((box, pile) => {
    const both = 2 * box.height;
    const [above, below] = [lengths[pile % lanes], lengths[(pile % lanes) + lanes]];
    if (below === undefined) return { ...box, height: both + BETWEEN_ROWS };
    const [least, most] = [columnHeight(box.width, above), both - columnHeight(box.width, below)];
    const crowded = (both * (above + LAST_CARD_STEPS)) / (above + below + 2 * LAST_CARD_STEPS);
    const upper = least > most ? crowded : Math.min(Math.max(box.height, least), most);
    if (pile < lanes) return { ...box, height: upper };
    return { ...box, y: box.y + upper - box.height, height: both - upper };
  });
  return { ...layout, columns };
}

/** The usual table: home, waste and stock in a row above the columns. @type {Arrangement} */
function pilesAbove(width, height, card, needs) {
  const { xs, gap, fits } = across(width, card, Math.max(needs.columns, 10.25));
  const [left, pitch] = [xs[0], xs[1] - xs[0]];
  const right = width - left;
  const strip = Math.max(0.52 * card, tilesHeight(right - left, card, needs));
  const stripTop = card * CARD_SHAPE + 1.75 * gap;
  const top = stripTop + strip + 1.25 * gap;
  const first = (width - (needs.columns - 1) * pitch - card) / 2;
  const columns = xs.slice(0, needs.columns);
  return {
    homes: eight((index) => cardBox(xs[index], gap, card)),
    columns: columns.map((x) => ({ x: x - left + first, y: top, width: card, height: height - gap - top })),
    stock: cardBox(right - card, gap, card),
    waste: cardBox(right - card - pitch, gap, card),
    tiles: { x: left, y: stripTop, width: right - left, height: strip },
    fits: fits && height - gap - top >= columnHeight(card, needs.longest),
  };
}

/** A phone on its side: the columns get the whole height. @type {Arrangement} */
function pilesBeside(width, height, card, needs) {
  const { xs, gap, fits } = across(width, card, needs.columns + 4.25);
  const [pitch, row] = [xs[1] - xs[0], card * CARD_SHAPE + gap];
  const left = xs[needs.columns] + pitch / 4;
  const y = height - MARK_ROOM - card * CARD_SHAPE;
  const tiles = { x: left, y: 2 * row + gap, width: 3 * pitch + card, height: y - 2 * (row + gap) };
  return {
    homes: eight((index) => cardBox(left + (index >> 1) * pitch, gap + (index % 2) * row, card)),
    columns: xs.slice(0, needs.columns).map((x) => ({ x, y: gap, width: card, height: height - 2 * gap })),
    stock: cardBox(left + 3 * pitch, y, card),
    waste: cardBox(left + 2 * pitch, y, card),
    tiles,
    fits:
      fits &&
      height - 2 * gap >= columnHeight(card, needs.longest) &&
      tiles.height >= tilesHeight(tiles.width, card, needs),
  };
}

/** The cards under the top of the waste, newest first, as large as they all fit. They lie as text does: from the
 * oldest, line by line, to the next one, which is always in the last corner.
 * @param {Layout} layout @param {number} count @returns {Box[]} */
export function tileBoxes({ tiles, waste }, count) {
  let pitch = Math.max(Math.floor(0.5 * waste.width), 3);
  const holds = () => Math.floor(tiles.width / pitch) * Math.floor(tiles.height / (2 * pitch));
  while (pitch > 3 && holds() < count) pitch--;
  const [inRow, width] = [Math.floor(tiles.width / pitch), pitch - (pitch > 20 ? 2 : 1)];
  return Array.from({ length: count }, (_, index) => ({
    x: tiles.x + tiles.width - width - (index % inRow) * pitch,
    y: tiles.y + tiles.height - width * TILE_SHAPE - Math.floor(index / inRow) * 2 * pitch,
    width,
    height: width * TILE_SHAPE,
  }));
}

/** The area that two boxes share. @param {Box} one @param {Box} other */
export function overlap(one, other) {
  const width = Math.min(one.x + one.width, other.x + other.width) - Math.max(one.x, other.x);
  const height = Math.min(one.y + one.height, other.y + other.height) - Math.max(one.y, other.y);
  return Math.max(width, 0) * Math.max(height, 0);
}

/** A centred row of places. @param {number} width @param {number} card @param {number} places */
function across(width, card, places) {
  const gap = Math.max(0.11 * card, 2);
  const between = Math.min((width - places * card) / (places + 1), 0.2 * card);
  const left = (width - places * (card + between) + between) / 2;
  const xs = Array.from({ length: Math.floor(places) }, (_, index) => left + index * (card + between));
  return { xs, gap, fits: between >= (card > THUMB ? 0.08 : 0.05) * card };
}

/** @param {number} card @param {number} length */
const columnHeight = (card, length) =>
  card * CARD_SHAPE + Math.max(length - 1, 0) * Math.min(0.42 * card, LEGIBLE_STEP);

/** @param {number} width @param {number} card @param {Needs} needs */
function tilesHeight(width, card, { buried }) {
  const pitch = Math.min(Math.floor(0.4 * card), LEGIBLE_TILE);
  return Math.ceil(buried / Math.max(Math.floor(width / pitch), 1)) * 2 * pitch;
}

/** @param {number} x @param {number} y @param {number} width */
const cardBox = (x, y, width) => ({ x, y, width, height: width * CARD_SHAPE });

/** @param {(index: number) => Box} make */
const eight = (make) => Array.from({ length: 8 }, (_, index) => make(index));
