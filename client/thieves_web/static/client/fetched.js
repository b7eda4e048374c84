/** An answer that is asked for again when what it rests on has changed. */

/** @import {Client} from "./client.js" */

const LEAST_GAP = 500;

/** @template {Wire.Reply["type"]} Tag */
export class Fetched {
  /** The last one. @type {Extract<Wire.Reply, {type: Tag}> | null} */
  answer = null;
  /** @type {Wire.Request | null} */
  #due = null;
  /** @type {unknown} */
  #version;
  #resting = false;
  #client;
  #tag;

  /** @param {Client} client @param {Tag} tag */
  constructor(client, tag) {
    this.#client = client;
    this.#tag = tag;
  }

  /** @param {Wire.Request} request @param {unknown} version */
  want(request, version) {
    if (version === this.#version) return;
    [this.#due, this.#version] = [request, version];
    if (!this.#resting) this.#ask();
  }

  #ask() {
    const request = this.#due;
    [this.#due, this.#resting] = [null, request !== null];
    if (!request) return;
    this.#client.submit(request, (outcome) => {
      if ("type" in outcome && outcome.type === this.#tag) this.answer = /** @type {any} */ (outcome);
      setTimeout(() => this.#ask(), LEAST_GAP);
    });
  }
}
