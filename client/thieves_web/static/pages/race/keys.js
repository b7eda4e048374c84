/** The terminal's keys, on a board. */

import { COLUMN_KEYS } from "../../board/piles.js";
import { cardName } from "../../client/words.js";
import { keyOf } from "../../parts/keyboard.js";
import { HOME, parseCard, STOCK, WASTE } from "../../protocol/cards.js";
import { RANKS, SUITS } from "../../protocol/generated.js";

/** @import {App} from "../../app.js" */
/** @import {Pointer} from "./pointing.js" */

/** @type {Record<string, string | undefined>} */
const INTENTS = { r: "redeal", e: "elsewhere", u: "undo", Backspace: "undo", U: "redo", a: "auto" };

/** Returns the handler of a key.
 * @param {App} app @param {Pointer} pointer @param {HTMLElement} board @param {number} columns
 * @param {Record<string, (() => unknown) | undefined>} others the keys that are not about cards */
export function boardKeys(app, pointer, board, columns, others) {
  /** The rank typed so far, after `/`. @type {string | null} */
  let finding = null;
  // Tab is how a keyboard gets around a page, so it is a move only straight after a pile's key.
  let tabMoves = false;

  /** @param {string} letter */
  function find(letter) {
    const rank = finding;
    finding = null;
    if (rank && SUITS.includes(letter)) pointer.found = parseCard(rank + letter);
    else if (!rank && RANKS.includes(letter)) finding = letter;
    else if (rank ? rank === "T" && letter === "0" : letter === "1" || letter === "0") finding = "T";
    const found = pointer.found === null ? "" : `Each ${cardName(pointer.found)} in sight is marked.`;
    app.tell(finding ? "Now its suit: c, d, h or s." : found);
  }

  /** @param {number} by */
  function step(by) {
    const piles = /** @type {HTMLElement[]} */ ([...board.querySelectorAll(".pile")]);
    const at = piles.indexOf(/** @type {HTMLElement} */ (document.activeElement));
    piles.at(at < 0 ? 2 : (at + by) % piles.length)?.focus();
  }

  function pickUp() {
    const pile = Number(/** @type {HTMLElement} */ (document.activeElement).dataset.pile ?? STOCK);
    if (pointer.picked) pointer.lift(1);
    else if (pile !== STOCK) pointer.pick({ pile, length: 1, card: null }, true);
  }

  /** @type {Record<string, (() => unknown) | undefined>} */
  const acts = {
    ...others,
    f: () => pointer.choose(HOME),
    ArrowLeft: () => step(-1),
    ArrowRight: () => step(1),
    ArrowUp: pickUp,
    ArrowDown: () => pointer.lift(-1),
    Escape() {
      if (!pointer.picked) /** @type {HTMLElement} */ (document.activeElement).blur();
      pointer.putDown();
    },
    m() {
      pointer.putDown();
      pointer.picking = true;
    },
    "/"() {
      pointer.putDown();
      finding = "";
      app.tell("Find a card. Type its rank: a, 2 to 9, t, j, q or k.");
    },
  };

  /** @param {KeyboardEvent} event */
  return (event) => {
    const { target, repeat, shiftKey } = event;
    const key = keyOf(event);
    const column = COLUMN_KEYS.indexOf(key);
    const [act, intent, elsewhere] = [acts[key], INTENTS[key], key === "Tab" && tabMoves && !shiftKey];
    const onButton = target !== document.body;
    if (key === "Shift") return false;
    // Holding a key must not empty the stock, or a column.
    if (repeat && !key.startsWith("Arrow")) return key !== "Tab" && (key.length === 1 || key === "Enter");
    tabMoves = elsewhere;
    if (finding !== null) find(key.toUpperCase());
    else if (act) act();
    else if (intent || elsewhere) pointer.play(intent ?? "elsewhere");
    else if (key === " " && !onButton) pointer.play("draw");
    else if (key === "w" || (column >= 0 && column < columns)) {
      pointer.choose(key === "w" ? WASTE : column);
      tabMoves = !onButton;
    } else return false;
    return true;
  };
}
