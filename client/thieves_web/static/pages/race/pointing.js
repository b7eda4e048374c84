/** What pointing at a pile means, by finger, mouse or key: to play it, to pick it up, or to place on it. */

import { offersFrom, untouched } from "../../client/prediction.js";
import { cardName, pileWords } from "../../client/words.js";
import { h } from "../../parts/dom.js";
import { settings } from "../../parts/settings.js";
import { primary } from "../../parts/widgets.js";
import { falling, HOME, pileCards, STOCK, WASTE } from "../../protocol/cards.js";
import { FACE_DOWN } from "../../protocol/generated.js";

/** @import {App} from "../../app.js" */
/** @import {Marks} from "../../board/board.js" */
/** @import {Spot} from "../../board/places.js" */
/** @import {MoveQueue} from "../../client/move-queue.js" */

const DOUBLE_TAP = 330;

export class Pointer {
  /** @type {Spot | null} */
  picked = null;
  /** The next pile is picked up rather than played. */
  picking = false;
  /** A card whose copies stand out. @type {number | null} */
  found = null;
  #lastTap = { pile: 0, time: Number.NEGATIVE_INFINITY };
  #app;
  #moves;
  #takeBack;

  /** @param {App} app @param {MoveQueue} moves @param {boolean} takeBack whether cards may come back from home */
  constructor(app, moves, takeBack) {
    this.#takeBack = takeBack;
    this.#app = app;
    this.#moves = moves;
  }

  get #board() {
    return this.#moves.shown().board;
  }

  putDown() {
    this.picked = this.found = null;
    this.picking = false;
    this.#app.tell("");
  }

  /** @param {string} intent */
  play(intent) {
    this.putDown();
    this.#moves.play(intent);
  }

  /** A tap. The second of a quick pair would fall on the card that was underneath, so it is passed over.
   * @param {Spot | null} spot @param {number} time */
  tap(spot, time) {
    if (!spot) return this.putDown();
    const again = spot.pile === this.#lastTap.pile && time - this.#lastTap.time < DOUBLE_TAP;
    if (!again || spot.pile === STOCK) this.#lastTap = { pile: spot.pile, time };
    if (!again || (spot.pile === STOCK && this.#canDraw())) this.press(spot);
  }

  /** @param {Spot} spot */
  press(spot) {
    const { picked } = this;
    const run = offersFrom(this.#board, spot.pile).find((move) => move.length === spot.length);
    if (spot.pile === STOCK) this.#turnStock();
    else if (picked?.pile === spot.pile) this.putDown();
    else if (picked) this.#place(picked, spot.pile);
    else if (!spot.length) this.putDown();
    else if (spot.length > 1 && !run)
      this.found = spot.card === this.found || spot.card === FACE_DOWN ? null : spot.card;
    else if (this.picking || settings.tapPicks || spot.pile === HOME) this.pick(spot);
    else if (run && spot.length > 1) this.#place(spot, run.target);
    else this.#playPile(spot.pile);
  }

  /** A pile's key. @param {number} pile */
  choose(pile) {
    const { picked } = this;
    if (picked?.pile === pile) this.lift(1, true);
    else if (picked) this.#place(picked, pile);
    else if (this.picking || pile === HOME) this.pick({ pile, length: 1, card: null }, true);
    else this.#playPile(pile);
  }

  /** Returns whether it is now picked up. Typed ahead of the board, it is taken `onTrust`. @param {Spot} spot */
  pick(spot, onTrust = false) {
    const cards = pileCards(this.#board, spot.pile);
    const most = spot.pile === WASTE ? 1 : falling(cards);
    this.putDown();
    if (spot.pile === HOME && !this.#takeBack) {
      this.#app.tell("A card that is home stays there.");
    } else if (spot.pile === HOME) {
      if (onTrust || spot.card !== null) this.picked = spot;
    } else if (onTrust || (spot.length > 0 && spot.length <= most && spot.card !== FACE_DOWN)) {
      this.picked = { ...spot, card: cards[cards.length - spot.length] ?? null };
    }
    return this.picked !== null;
  }

  /** Takes more or fewer cards of the picked run. @param {number} by */
  lift(by, wrap = false) {
    if (!this.picked || this.picked.pile < 0) return;
    const { pile, length } = this.picked;
    const { board, whole } = this.#moves.shown();
    const most = whole ? falling(pileCards(board, pile)) : length + 1;
    const wanted = length + by <= most ? length + by : wrap ? 1 : length;
    if (wanted) this.pick({ pile, length: wanted, card: null }, true);
    else this.putDown();
  }

  /** The end of a drag. @param {number[]} piles those under the card, the most overlapped first */
  drop(piles) {
    const { picked } = this;
    const target = piles.find((pile) => pile === picked?.pile || this.#targets().includes(pile)) ?? piles[0];
    const cards = pileCards(this.#board, picked?.pile ?? HOME);
    // Auto-play may have taken the card from under the finger.
    const gone = picked && picked.pile !== HOME && cards[cards.length - picked.length] !== picked.card;
    // With no legal pile under it, the move is still sent: the server says why it cannot be made.
    if (!picked || gone || target === undefined || target === picked.pile) this.putDown();
    else this.#place(picked, target);
  }

  /** @returns {Marks} */
  marks() {
    const [offered, shown] = [this.#moves.stored, this.#board];
    const playable = new Map();
    for (const pile of settings.marks ? [WASTE, ...shown.columns.keys()] : []) {
      const [best] = offersFrom(offered, pile);
      if (!best || !untouched(best, offered, shown)) continue;
      playable.set(
        pile,
        best.target === HOME ? "home" : pileCards(shown, best.target).length ? "card" : "space",
      );
    }
    return { picked: this.picked, targets: this.#targets(), found: this.found, playable };
  }

  prompt() {
    if (!this.picked) return this.picking ? "Move from which pile?" : "";
    const { pile, length, card } = this.picked;
    const what =
      (card === null || card === FACE_DOWN ? "a card" : cardName(card)) +
      (length > 1 ? ` and ${length - 1} more` : "");
    return `Move ${what} from ${pileWords(pile)} to where?`;
  }

  #targets() {
    if (!this.picked) return [];
    const { pile, length, card } = this.picked;
    return offersFrom(this.#board, pile)
      .filter(
        (move) => [1, move.length].includes(length) && (pile !== HOME || [null, move.card].includes(card)),
      )
      .map((move) => move.target);
  }

  #canDraw() {
    const { board, unpredicted } = this.#moves.shown();
    return board.stock > unpredicted.filter((intent) => intent === "draw").length;
  }

  /** The redeal cannot be taken back, so a tap too many on the stock only asks. */
  #turnStock() {
    if (!this.#board.offers.includes("redeal") || !this.#moves.shown().whole) return this.play("draw");
    const redeal = () => {
      this.#app.dismiss();
      this.play("redeal");
    };
    this.#app.ask("Redeal?", () => [
      h("p", "The waste is turned over to make a new stock, for your last pass."),
      primary("Redeal", redeal, { "data-key": "r" }),
    ]);
  }

  /** @param {number} pile */
  #playPile(pile) {
    this.putDown();
    this.#moves.playPile(pile);
  }

  /** @param {Spot} picked @param {number} target */
  #place({ pile, length, card }, target) {
    this.putDown();
    if (target === WASTE) this.#app.tell("Only cards from the stock go to the waste.");
    else this.#moves.place({ source: pile, target, length, card: pile === HOME ? card : null });
  }
}
