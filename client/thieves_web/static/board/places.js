/** Where each card of a board lies. */

import { HOME, makeCard, STOCK, topOf, WASTE } from "../protocol/cards.js";
import { FACE_DOWN } from "../protocol/generated.js";
import { INDEX_HEIGHT } from "./art.js";
import { CARD_SHAPE, tileBoxes } from "./layout.js";

/** @import {Face} from "./art.js" */
/** @import {Box, Layout} from "./layout.js" */

/** A card and those on top of it: `length` counts them, and is 0 for an empty pile.
 * @typedef {{pile: number, length: number, card: number | null}} Spot */
/** `slot` names its place in its pile. `squeeze` shrinks an index that would otherwise be covered.
 * @typedef {Spot & {card: number, slot: string, box: Box, face: Face, level: number, squeeze: number}} Place */

const LARGE_FROM = 58;
const WIDEST_STEP = { large: 0.42, small: 0.65 };
// In a crowded column the last card loses its foot, down to this share of its width, before any index shrinks far.
const SHORTEST_CARD = 0.6;
const TIGHT_STEP = 0.3;

/** @param {Box} box */
const faceFor = (box) => (box.width >= LARGE_FROM ? "large" : "small");

/** Within a pile, bottom first. @param {Wire.Board} board @param {Layout} layout */
export function placesOf(board, layout) {
  /** @type {Place[]} */
  const places = [];
  /** @param {Spot & {card: number}} spot @param {string} slot @param {number} level @param {Box} box */
  const add = (spot, slot, level, box, /** @type {Face} */ face = faceFor(box), squeeze = 1) =>
    places.push({ ...spot, slot: `${slot} ${level}`, level, box, face, squeeze });

  board.columns.forEach((cards, pile) => {
    const room = layout.columns[pile];
    const face = faceFor(room);
    const shares = Array.from(cards, (card) => (card === FACE_DOWN ? 0.45 : 1));
    const steps = shares.slice(0, -1).reduce((sum, share) => sum + share, 0);
    const left = room.height / room.width - steps * TIGHT_STEP;
    const height = room.width * Math.min(Math.max(left, SHORTEST_CARD), CARD_SHAPE);
    const step = Math.min((room.height - height) / (steps || 1), WIDEST_STEP[face] * room.width);
    const squeeze = Math.min(step / (INDEX_HEIGHT[face] * room.width), 1);
    let { y } = room;
    cards.forEach((card, row) => {
      const length = cards.length - row;
      add(
        { pile, length, card },
        `column ${pile}`,
        row,
        { ...room, y, height },
        face,
        length > 1 ? squeeze : 1,
      );
      y += step * shares[row];
    });
  });

  board.foundations.forEach((height, index) => {
    // The card beneath shows while the top one is on its way.
    for (let rank = Math.max(height - 1, 1); rank <= height; rank++) {
      const card = makeCard(rank, index >> 1);
      add({ pile: HOME, length: height - rank + 1, card }, `home ${index}`, rank, layout.homes[index]);
    }
  });

  const buried = board.waste.length - 1;
  const tiles = tileBoxes(layout, Math.max(buried, 0));
  board.waste.slice(0, -1).forEach((card, row) => {
    if (card === FACE_DOWN) return;
    add({ pile: WASTE, length: buried - row + 1, card }, "waste", row, tiles[buried - row - 1], "tile");
  });
  if (buried >= 0) add({ pile: WASTE, length: 1, card: topOf(board.waste) }, "waste", buried, layout.waste);
  if (board.stock) add({ pile: STOCK, length: 1, card: FACE_DOWN }, "stock", 0, layout.stock);
  return places;
}
