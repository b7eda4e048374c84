/** Checking, once the seed is revealed, that the server dealt what it promised. */

import { toHex } from "../protocol/bytes.js";
import { topOf } from "../protocol/cards.js";
import { DECK_SIZE, FACE_DOWN } from "../protocol/generated.js";
import { commitment, numberedDeck, secretDeck } from "../protocol/shuffle.js";
import { recall, remember } from "./storage.js";

const RACES_KEPT = 12;

/** @typedef {{race: string, promises: string[], seen: number[]}} Notes */

/** Notes each card whose place in the deck a board gives away. The notes outlive a reload. */
export class DealCheck {
  #id;
  #topic;
  #width;
  #promises;
  /** Each is a position in the deck times 52, plus the card that was seen there. */
  #seen;

  /** @param {Wire.GameInfo} game @param {{race: string, window: string}} deal */
  constructor(game, { race, window }) {
    this.#id = window || race;
    // A window's seed may come a month later, so its notes must not give way to those of later races.
    this.#topic = window ? `cards-seen:${window}` : "cards-seen";
    this.#width = game.columns;
    const notes = kept(this.#topic).find((it) => it.race === this.#id);
    this.#promises = new Set(notes?.promises);
    this.#seen = new Set(notes?.seen);
  }

  get cardsSeen() {
    return this.#seen.size;
  }

  /** @param {Uint8Array} hash */
  promised(hash) {
    if (!hash.length || this.#promises.has(toHex(hash))) return;
    this.#promises.add(toHex(hash));
    this.#save();
  }

  /** @param {Wire.Board} board @param {Wire.Board | undefined} before */
  saw(board, before) {
    const known = this.#seen.size;
    // A held board's step is only its count of moves, so steps alone can make two boards seem neighbours.
    const follows = before?.step === board.step - 1 && before.moves === board.moves - 1 && !board.auto;
    board.columns.forEach((column, index) => {
      column.forEach((card, row) => {
        const flipped = follows && row === column.length - 1 && before.columns[index]?.[row] === FACE_DOWN;
        if (board.moves === 0 || flipped) this.#note(row * this.#width + index, card);
      });
    });
    if (board.last === "draw" && board.pass_number === 1) {
      const drawn = board.auto || !board.waste.length ? board.card : topOf(board.waste);
      if (drawn !== null) this.#note(DECK_SIZE - board.stock - 1, drawn);
    }
    if (this.#seen.size > known) this.#save();
  }

  /** Null while the deal is secret. @param {{seed: Uint8Array, number: string}} revealed */
  verdict({ seed, number }) {
    if (!seed.length && !number) return null;
    if (
      seed.length ? [...this.#promises].join() !== toHex(commitment(seed)) : !/^[1-9]\d{0,19}$/.test(number)
    ) {
      return false;
    }
    const deck = seed.length ? secretDeck(seed) : numberedDeck(BigInt(number));
    return [...this.#seen].every((note) => deck[Math.floor(note / 52)] === note % 52);
  }

  /** @param {number} position @param {number} card */
  #note(position, card) {
    if (card !== FACE_DOWN) this.#seen.add(position * 52 + card);
  }

  #save() {
    const mine = { race: this.#id, promises: [...this.#promises], seen: [...this.#seen] };
    remember(
      this.#topic,
      [mine, ...kept(this.#topic).filter((it) => it.race !== this.#id)].slice(0, RACES_KEPT),
    );
  }
}

/** @param {string} topic @returns {Notes[]} */
const kept = (topic) => recall(topic, []);
