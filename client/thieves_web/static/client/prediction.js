/**
 * Showing a move before the server has answered.
 *
 * The page holds no rules. It only moves cards as an offer from the server says, and where it cannot be
 * sure which offer a tap means, it shows nothing until the answer comes.
 */

import { joined, same } from "../protocol/bytes.js";
import { falling, HOME, pileCards, rankOf, STOCK, suitOf, topOf, WASTE } from "../protocol/cards.js";
import { FACE_DOWN } from "../protocol/generated.js";
import { parseMove, parsePile, spellMove } from "../protocol/notation.js";

/** @import {Move} from "../protocol/notation.js" */

/** Best first. @param {Wire.Board} board @param {number} pile */
export const offersFrom = (board, pile) =>
  board.offers
    .flatMap((offer) => parseMove(offer) ?? [])
    .filter((move) => move.source === pile && move.target !== STOCK);

/** The board after as many of the intents as can be foreseen, and the intents that are left.
 * @param {Wire.Board} board @param {string[]} intents @returns {[Wire.Board, string[]]} */
export function predict(board, intents) {
  let shown = board;
  for (const [index, intent] of intents.entries()) {
    const pile = parsePile(intent);
    const move = pile === null ? parseMove(intent) : offersFrom(board, pile)[0];
    const offered =
      move && move.source !== STOCK && move.target !== STOCK && board.offers.includes(spellMove(move));
    if (!offered || (shown !== board && !stillStands(move, board, shown, pile !== null))) {
      return [shown, intents.slice(index)];
    }
    shown = moved(shown, move);
  }
  return [shown, []];
}

/** Whether the moves made since an offer have left both of its piles alone.
 * @param {Move} move @param {Wire.Board} offered @param {Wire.Board} now */
export const untouched = (move, offered, now) =>
  [move.source, move.target].every((pile) => same(pileCards(offered, pile), pileCards(now, pile)));

/** Whether an offer outlives the moves made since and, with `best`, is surely still the pile's first.
 * @param {Move} move @param {Wire.Board} offered @param {Wire.Board} now @param {boolean} best */
function stillStands(move, offered, now, best) {
  const cards = pileCards(now, move.source);
  if (!cards.length || !untouched(move, offered, now)) return false;
  const first = 2 * suitOf(topOf(cards));
  if (!same(offered.foundations.slice(first, first + 2), now.foundations.slice(first, first + 2)))
    return false;
  if (move.target === HOME) return true;
  const ranks = Array.from(cards.slice(-falling(cards)), (card) => rankOf(card) + 1);
  return now.columns.every((column, index) => {
    const old = offered.columns[index];
    if (same(old, column)) return true;
    if (!old.length || !column.length) return false;
    return !best || (topOf(column) < FACE_DOWN && !ranks.includes(rankOf(topOf(column))));
  });
}

/** @param {Wire.Board} board @param {Move} move @returns {Wire.Board} */
function moved(board, move) {
  const next = { ...board, columns: [...board.columns] };
  const source = pileCards(board, move.source);
  const cards = move.card === null ? source.slice(-move.length) : Uint8Array.of(move.card);
  if (move.card !== null) next.foundations = restacked(next.foundations, move.card, -1);
  else if (move.source === WASTE) next.waste = source.slice(0, -1);
  else next.columns[move.source] = source.slice(0, -move.length);
  if (move.target === HOME) next.foundations = restacked(next.foundations, cards[0], 1);
  else next.columns[move.target] = joined(next.columns[move.target], cards);
  return { ...next, moves: board.moves + 1, last: spellMove(move), card: cards[0], auto: 0, stuck: false };
}

/** @param {Uint8Array} foundations @param {number} card @param {1 | -1} change */
function restacked(foundations, card, change) {
  const heights = foundations.slice();
  const pair = heights.subarray(2 * suitOf(card), 2 * suitOf(card) + 2);
  pair[pair[0] === rankOf(card) - Number(change > 0) ? 0 : 1] += change;
  pair.sort().reverse();
  return heights;
}
