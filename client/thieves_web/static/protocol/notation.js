/** Moves, and how they are written: `draw`, `c3>c7*4`, `w>f`, `f5H>c2`. */

import { HOME, parseCard, STOCK, spellCard, WASTE } from "./cards.js";

/** `card` says which card is taken back, when the source is HOME.
 * @typedef {{source: number, target: number, length: number, card: number | null}} Move */

/** @param {number} pile */
export const pileName = (pile) => (pile === WASTE ? "w" : pile === HOME ? "f" : `c${pile + 1}`);

/** @param {string} name */
const pileOf = (name) => (name === "w" ? WASTE : name === "f" ? HOME : Number(name.slice(1)) - 1);

/** The pile that `w` or `c3` names, or null for anything else. @param {string} text */
export const parsePile = (text) => (/^(w|c\d+)$/.test(text) ? pileOf(text) : null);

/** Null for `undo`, `auto` and the like. @param {string} text @returns {Move | null} */
export function parseMove(text) {
  if (text === "draw") return { source: STOCK, target: WASTE, length: 1, card: null };
  if (text === "redeal") return { source: WASTE, target: STOCK, length: 1, card: null };
  const found = /^(w|c\d+|f)([2-9ATJQK][CDHS])?>(f|c\d+)(?:\*(\d+))?$/.exec(text);
  if (!found) return null;
  const [, source, card, target, length = 1] = found;
  return {
    source: pileOf(source),
    target: pileOf(target),
    length: Number(length),
    card: card ? parseCard(card) : null,
  };
}

/** @param {Move} move */
export function spellMove({ source, target, length, card }) {
  if (source === STOCK) return "draw";
  if (target === STOCK) return "redeal";
  const taken = card === null ? "" : spellCard(card);
  return `${pileName(source)}${taken}>${pileName(target)}${length > 1 ? `*${length}` : ""}`;
}
