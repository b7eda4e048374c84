/** Moves of my own from a board of a replay. The server keeps nothing, so each request has the whole line. */

import { asRefusal, Refusal } from "../../protocol/errors.js";

/** @import {Client, Settle} from "../../client/client.js" */

/** To a `MoveQueue`, it stands in for the client of a race. */
export class Variation {
  /** The moves that stand. @type {string[]} */
  moves = [];
  /** Whether a blind line has come to a card that it may not show. */
  stopped = false;
  /** Every move that was accepted, undos included. @type {string[]} */
  #line = [];
  /** @type {{move: string, settle: Settle}[]} */
  #asked = [];
  #client;
  #request;
  #answered;

  /** @param {Pick<Client, "patiently" | "state">} client @param {Wire.Board} board
   * @param {{position: Uint8Array, blind: boolean}} from @param {() => void} answered */
  constructor(client, board, from, answered) {
    this.#client = client;
    this.#request = from;
    this.#answered = answered;
    this.state = {
      board,
      get link() {
        return client.state.link;
      },
    };
  }

  get begun() {
    return this.#line.length + this.#asked.length > 0;
  }

  /** @param {string} move @param {boolean} _auto @param {Settle} settle */
  play(move, _auto, settle) {
    if (this.#asked.push({ move, settle }) === 1) this.#send();
  }

  async #send() {
    const line = [...this.#line, this.#asked[0].move];
    const outcome = await this.#client
      .patiently({ type: "explore", ...this.#request, line: line.join(" ") }, "explored")
      .catch(asRefusal);
    const refused = outcome instanceof Refusal;
    const [first, ...dropped] = this.#asked.splice(0, refused ? this.#asked.length : 1);
    if (!refused) {
      [this.#line, this.moves, this.stopped] = [line, outcome.moves, outcome.stopped];
      this.state.board = outcome.board;
    }
    first.settle(outcome);
    for (const { settle } of dropped) settle(new Refusal("stale", "the board changed"));
    if (this.#asked.length) this.#send();
    this.#answered();
  }
}
