import assert from "node:assert/strict";
import test from "node:test";
import { predict } from "../../client/thieves_web/static/client/prediction.js";
import { cardsHome, parseCard, spellCard } from "../../client/thieves_web/static/protocol/cards.js";
import { parseMove, spellMove } from "../../client/thieves_web/static/protocol/notation.js";

const BOARD = {
  columns: ["9C AH", "KD 5S", "6S"].map((names) => Uint8Array.from(names.split(" "), parseCard)),
  waste: new Uint8Array(),
  foundations: new Uint8Array(8),
  offers: ["c1>f", "c2>c3", "draw"],
  moves: 0,
};
const spelt = (board) => board.columns.map((cards) => Array.from(cards, spellCard).join(" "));

test("offers that leave each other alone are shown at once, on a copy of the board", () => {
  const [shown, left] = predict(BOARD, ["c1", "c2>c3"]);
  assert.deepEqual([spelt(shown), cardsHome(shown), left], [["9C", "KD", "6S 5S"], 1, []]);
  assert.deepEqual([spelt(BOARD), cardsHome(BOARD)], [["9C AH", "KD 5S", "6S"], 0]);
});

test("a second tap on a pile waits for the server, and so does all that follows a draw", () => {
  assert.deepEqual(predict(BOARD, ["c1", "c1"])[1], ["c1"]);
  assert.deepEqual(predict(BOARD, ["draw", "c1"]), [BOARD, ["draw", "c1"]]);
});

test("a move is spelt as it was read, and an intent is no move", () => {
  for (const text of ["draw", "redeal", "c3>c10*4", "w>f", "f5H>c2"])
    assert.equal(spellMove(parseMove(text)), text);
  for (const text of ["undo", "c3", "c1>w"]) assert.equal(parseMove(text), null);
});
