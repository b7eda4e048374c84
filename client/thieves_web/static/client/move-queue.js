/** The moves that I have asked for and the server has not yet answered. */

import { falling, HOME, parseCard, pileCards, rankOf, topOf } from "../protocol/cards.js";
import { Refusal } from "../protocol/errors.js";
import { FACE_DOWN } from "../protocol/generated.js";
import { pileName, spellMove } from "../protocol/notation.js";
import { offersFrom, predict } from "./prediction.js";
import { cardName, counted } from "./words.js";

/** @import {Move} from "../protocol/notation.js" */
/** @import {Client} from "./client.js" */

const MOST_AHEAD = 400;

/**
 * @typedef {object} Queued
 * @property {string} intent
 * @property {Move} [loose] a move whose length, or whose card from home, the offers must supply
 * @property {{pile: number, length: number}} [seen] the pile as it was shown when it was tapped
 */

/** Where the moves go: the client, or an analysis board.
 * @typedef {{state: Pick<Client["state"], "board" | "link">, play: Client["play"]}} Table */

/** Moves are played in the order made. A refusal drops those behind it: they were for another board. */
export class MoveQueue {
  /** @type {string[]} */
  #sent = [];
  /** @type {Queued[]} */
  #held = [];
  #reason = "";
  #dropped = 0;
  /** How many were turned away since the link was last good. */
  #turnedAway = 0;
  /** @type {(() => void) | null} */
  #lastAct = null;
  #client;
  #settings;
  #warn;

  /** @param {Table} client @param {{autoPlay: boolean}} settings @param {(reason: string) => void} warn */
  constructor(client, settings, warn) {
    this.#client = client;
    this.#settings = settings;
    this.#warn = warn;
  }

  /** My board as the server last sent it. */
  get stored() {
    return /** @type {Wire.Board} */ (this.#client.state.board);
  }

  /** My board as it will be, as far as can be told; `whole` if that takes in every move. */
  shown() {
    const [board, unpredicted] = predict(this.stored, this.#sent);
    return { board, unpredicted, whole: !unpredicted.length && !this.#held.length };
  }

  /** How many moves the server has not answered. */
  get waiting() {
    return this.#sent.length + this.#held.length;
  }

  /** What has become of the moves made with no link. */
  get backlog() {
    const unsent = this.waiting && `${counted(this.waiting, "move")} not sent yet`;
    return [unsent, this.#turnedAway && `${this.#turnedAway} more dropped`].filter(Boolean).join(", ");
  }

  /** Call it whenever the link is good. */
  carryOn() {
    if (this.#turnedAway)
      this.#warn(`${counted(this.#turnedAway, "move")} made with no connection could not be played`);
    this.#turnedAway = 0;
    this.sendQueued();
  }

  /** @param {string} intent */
  play(intent) {
    this.#enqueue({ intent });
  }

  /** @param {number} pile */
  playPile(pile) {
    const { board, whole } = this.shown();
    const { length } = pileCards(board, pile);
    const atRisk = whole && length && this.#sent.length && this.#settings.autoPlay;
    this.#enqueue({ intent: pileName(pile), seen: atRisk ? { pile, length } : undefined });
  }

  /** A single card that does not fit stands for the run that does. @param {Move} move */
  place(move) {
    const { board, whole } = this.shown();
    const [cards, onto] = [pileCards(board, move.source), pileCards(board, move.target)];
    const known = whole && topOf(cards) < FACE_DOWN && !this.#settings.autoPlay;
    const single = known && (!onto.length || rankOf(topOf(onto)) === rankOf(topOf(cards)) + 1);
    const betweenColumns = move.length === 1 && move.source >= 0 && move.target >= 0;
    const loose = move.source === HOME ? move.card === null : betweenColumns;
    this.#enqueue({ intent: spellMove(move), loose: loose && !single ? move : undefined });
  }

  /** An ending must not overtake the moves that still wait for a board. @param {() => void} act */
  afterQueued(act) {
    this.#lastAct = act;
    this.sendQueued();
  }

  /** Sends the moves that were waiting for a board. */
  sendQueued() {
    const { board } = this.#client.state;
    while (this.#held.length && board) {
      const [queued] = this.#held;
      if ((queued.loose || queued.seen) && this.#sent.length) return;
      this.#held.shift();
      const intent = this.#spell(queued, board);
      if (!intent) continue;
      this.#sent.push(intent);
      this.#client.play(intent, this.#settings.autoPlay, (outcome) => {
        this.#sent.shift();
        if (outcome instanceof Refusal) this.#failed(outcome);
      });
    }
    const act = this.#lastAct;
    this.#lastAct = null;
    act?.();
  }

  /** @param {Queued} queued */
  #enqueue(queued) {
    if (this.#client.state.link !== "ok" && !this.shown().whole) return void this.#turnedAway++;
    if (this.waiting >= MOST_AHEAD)
      return this.#warn("not played: your last move is still waiting for the server");
    this.#reason = "";
    this.#held.push(queued);
    this.sendQueued();
  }

  /** @param {Queued} queued @param {Wire.Board} board */
  #spell({ intent, loose, seen }, board) {
    // Auto-play has sent that card home already; the tap must not fall on the one beneath.
    if (seen && pileCards(board, seen.pile).length < seen.length) return null;
    if (!loose) return intent;
    const fitting = offersFrom(board, loose.source).filter((move) => move.target === loose.target);
    if (fitting.length) return spellMove(fitting.sort((one, other) => one.length - other.length)[0]);
    if (loose.source !== HOME) return spellMove({ ...loose, length: lengthByRank(board, loose) });
    this.#failed(new Refusal("illegal", "no card from home can go there"));
    return null;
  }

  /** @param {Refusal} refusal */
  #failed(refusal) {
    if (refusal.code === "stale" && this.#reason) this.#dropped++;
    else [this.#reason, this.#dropped] = [refusal.spelt(asOnTable), 0];
    this.#dropped += this.#held.splice(0).length;
    this.#warn(this.#reason + (this.#dropped ? ` (${counted(this.#dropped, "later move")} dropped)` : ""));
  }
}

/** @param {string} field @param {string} value */
const asOnTable = (field, value) => (field.startsWith("card") ? cardName(parseCard(value)) : value);

/** The run that the player must have meant, so that the server's reason is about that run.
 * @param {Wire.Board} board @param {Move} move */
function lengthByRank(board, move) {
  const [cards, onto] = [pileCards(board, move.source), pileCards(board, move.target)];
  const length = rankOf(topOf(onto)) - rankOf(topOf(cards));
  return length > 1 && length <= falling(cards) ? length : 1;
}
