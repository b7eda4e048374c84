/** Cards and piles. A card is a number from 0 to 51, and a pile is bytes, bottom card first. */

import { FACE_DOWN, RANKS, SUITS } from "./generated.js";

// A pile is a column's index, from 0, or one of these.
export const WASTE = -1;
export const HOME = -2;
export const STOCK = -3;

/** 1 for an ace, 13 for a king. @param {number} card */
export const rankOf = (card) => (card % 13) + 1;

/** An index into SUITS. @param {number} card */
export const suitOf = (card) => Math.floor(card / 13);

/** @param {number} rank @param {number} suit */
export const makeCard = (rank, suit) => suit * 13 + rank - 1;

/** @param {string} name such as `5H` */
export const parseCard = (name) => makeCard(RANKS.indexOf(name[0]) + 1, SUITS.indexOf(name[1]));

/** @param {number} card */
export const spellCard = (card) => RANKS[rankOf(card) - 1] + SUITS[suitOf(card)];

/** The last card of a pile that has one. @param {Uint8Array} cards */
export const topOf = (cards) => cards[cards.length - 1];

/** @param {Wire.Board} board @param {number} pile */
export const pileCards = (board, pile) =>
  pile === WASTE ? board.waste : (board.columns[pile] ?? new Uint8Array());

/** @param {Wire.Board} board */
export const cardsHome = (board) => board.foundations.reduce((sum, height) => sum + height, 0);

/** How many cards at the end of a pile fall one rank at a time, whatever their suits.
 * @param {Uint8Array} cards */
export function falling(cards) {
  let at = cards.length - 1;
  while (at > 0 && cards[at - 1] < FACE_DOWN && rankOf(cards[at - 1]) === rankOf(cards[at]) + 1) at--;
  return cards.length && cards.length - at;
}
