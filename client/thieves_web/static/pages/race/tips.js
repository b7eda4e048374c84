/** The first game explains itself, one line at a time. */

import { offersFrom } from "../../client/prediction.js";
import { recall, remember } from "../../client/storage.js";
import { cardName } from "../../client/words.js";
import { HOME, pileCards, topOf, WASTE } from "../../protocol/cards.js";

const MOVES_A_TIP = 3;

/** Returns what gives the tip for a board: empty once all is said. @param {Wire.GameInfo} game */
export function tips(game) {
  const closing = [
    game.rules[1],
    "To choose where a card goes, drag it.",
    "An empty column takes any card: try to clear one.",
    "Tap a covered card to find its twin. Rules has the rest.",
  ];
  let learnt = recall("learnt", false);
  let [played, drawn] = [false, false];
  /** @type {number | undefined} */
  let taughtAt;
  /** @param {Wire.Board} board */
  return (board) => {
    if (learnt) return "";
    played ||= board.last.includes(">");
    drawn ||= board.last === "draw";
    const moves = [...board.columns.keys(), WASTE].flatMap((pile) => offersFrom(board, pile));
    const move = moves.find((it) => it.target === HOME) ?? moves[0];
    if (move && !played) {
      const card = cardName(topOf(pileCards(board, move.source)));
      return `Send cards home, from ace to king. Tap ${card} to play it${move.target === HOME ? " there" : ""}.`;
    }
    if (board.stock && !(played && drawn)) return "Tap the stock, the face-down pile, to draw a card.";
    taughtAt ??= board.step;
    const tip = closing[Math.floor((board.step - taughtAt) / MOVES_A_TIP)];
    learnt = !tip;
    if (learnt) remember("learnt", true);
    return tip ?? "";
  };
}
