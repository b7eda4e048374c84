/** The rules, and how to play on this page. */

import { h } from "./dom.js";
import { list } from "./widgets.js";

const HOW = [
  "Tap a card to play its best move, and the stock to draw.",
  "To choose the place, drag the card; or hold it, and then tap the place.",
  "Tap a covered card to find its twin.",
  "A gold mark under a card says that it can go home, and a white one that it can move.",
];
const KEYS = [
  ["1 … 0 - = ]", "play a column"],
  ["w", "play the waste"],
  ["Space, r", "draw, redeal"],
  ["Tab or e", "send that card elsewhere"],
  ["m", "move from, to (f is home)"],
  ["← → Enter", "choose a pile, play it"],
  ["↑ ↓", "pick up, put down"],
  ["u, U", "undo, redo"],
  ["a, A", "safe cards home: now, always"],
  ["/", "find a card, such as 7h"],
  ["h, n", "in practice: hint, new deal"],
  ["t, M", "chat, mute"],
  ["Q then y", "end my game"],
  ["Esc", "cancel"],
];

/** @param {Wire.GameInfo} game */
export const rules = (game) =>
  h(
    ".stack",
    list([...game.rules, "In a race, most cards home wins; if level, whoever got there first."]),
    h("h3", "Playing"),
    list(HOW),
    h(
      ".stack.for-keyboards",
      h("h3", "Keys"),
      h(
        "dl.keys",
        KEYS.map(([keys, job]) => [h("dt", keys), h("dd", job)]),
      ),
    ),
  );
