/** One player's link to the server. It signs in, and after every drop returns to the same seat, as link.py does. */

import { randomBytes } from "../protocol/bytes.js";
import { Refusal } from "../protocol/errors.js";
import { FOLLOWS, MAX_REQUEST_BYTES, UNREPEATABLE, VERSION } from "../protocol/generated.js";
import { pack } from "../protocol/msgpack.js";
import { keepName, usualName } from "./identity.js";
import { Socket } from "./socket.js";
import { State } from "./state.js";

const [HELLO_ID, SIGN_IN_ID, WAY_BACK_ID] = [2, 3, 4];
const PASSING = ["unavailable", "too-fast", "busy"];
// A refused request counts against the limit too, so this is longer than the dearest takes to earn.
const PATIENCE = 2000;
const BLOCKED =
  "the server answers, but no websocket gets through: a proxy on the way may drop the Upgrade header, or the server is full. This page keeps trying";
// With these, a request that is held up on a connection that I gave up cannot take my seat from a later one.
const RUN = randomBytes(16);
let attempts = 0;

/** @typedef {{name: string, secret: Uint8Array, code?: Uint8Array, device?: string}} Identity */
/** @typedef {(outcome: Wire.Reply | Refusal) => void} Settle */
/** @typedef {{request: Wire.Request, settle: Settle, sent?: boolean}} Asked */

export const serverUrl = () => `${location.origin.replace("http", "ws")}/`;

export class Client {
  state = new State();
  /** @type {Wire.Welcome | null} */
  welcome = null;
  /** Why the link is closed for good. @type {Refusal | null} */
  error = null;
  /** Asked when a request needs a name and I have none. It gives one that has signed in, or null.
   * @type {() => Promise<Identity | null>} */
  askName = async () => null;
  /** @type {Map<number, Asked>} */
  #asked = new Map();
  /** @type {Wire.Request | null} */
  #following = null;
  #lastId = WAY_BACK_ID;
  #inPlace = false;
  #storeDown = "";
  #clock = 0;
  #clockAt = 0;
  #identity;
  #listener;

  /**
   * @param {string} url
   * @param {Partial<Identity> | null} identity with no name it only watches, and with null it only peeks at codes
   * @param {(reply: Wire.Reply | null) => void} listener hears each message, and null when the link changes
   */
  constructor(url, identity, listener) {
    this.#identity = identity;
    this.#listener = listener;
    this.socket = new Socket(url, {
      opened: () => this.#greet(),
      heard: (reply) => this.#hear(reply),
      stalled: () => (this.#inPlace ? this.#setLink("stalled") : this.#loseLink()),
      busy: () =>
        !this.#inPlace ||
        this.#asked.size > 0 ||
        Boolean(this.state.race ?? this.state.queued ?? this.state.event),
      lost: () => this.#loseLink(),
    });
  }

  /** The server's clock. It stands still while the server waits for its store. */
  now() {
    return this.#clock + (this.#storeDown ? 0 : Math.round(performance.now() - this.#clockAt));
  }

  /** Sends now, or once the link is back. @param {Wire.Request} request @param {Settle} settle */
  submit(request, settle) {
    if (this.error) return settle(this.error);
    if (pack(request).length > MAX_REQUEST_BYTES - 16) {
      return settle(new Refusal("too-long", "that is too long to send to a server"));
    }
    const asked = { request: { ...request, id: ++this.#lastId }, settle };
    this.#asked.set(this.#lastId, asked);
    this.#transmit(asked);
  }

  /** Gives the answer, or rejects with a Refusal.
   * @template {Wire.Reply["type"]} Tag
   * @param {Wire.Request} request
   * @param {Tag} [_answer] the type of the answer, for the type checker
   * @returns {Promise<Extract<Wire.Reply, {type: Tag}>>} */
  ask(request, _answer) {
    return new Promise((resolve, reject) =>
      this.submit(request, (it) => (it instanceof Refusal ? reject(it) : resolve(/** @type {any} */ (it)))),
    );
  }

  /** `ask`, for one of more requests than a server takes at once.
   * @template {Wire.Reply["type"]} Tag @param {Wire.Request} request @param {Tag} [answer]
   * @returns {Promise<Extract<Wire.Reply, {type: Tag}>>} */
  patiently(request, answer) {
    return this.ask(request, answer).catch(async (refusal) => {
      if (this.error || !PASSING.includes(refusal.code)) throw refusal;
      await new Promise((resume) => setTimeout(resume, PATIENCE));
      return this.patiently(request, answer);
    });
  }

  /** Each move is played at most once, also across a reconnect. A refusal drops those behind it.
   * @param {string} move @param {boolean} auto @param {Settle} settle */
  play(move, auto, settle) {
    const step = (this.state.board?.step ?? 0) + this.#pending("play").length;
    this.submit({ type: "play", move, step, auto }, settle);
  }

  /** Stops following. It gives up a seat only in a waiting room. */
  leave() {
    const forget = () => {
      this.#following = this.state.event = this.state.window = null;
      this.state.leave();
    };
    forget();
    // News that was on its way arrives before the answer.
    this.submit({ type: "leave" }, forget);
  }

  /** Hangs up. A seat is kept, and its clock runs on. */
  close(error = new Refusal("closed", "the connection was closed")) {
    if (this.error) return;
    this.error = error;
    this.socket.close();
    for (const asked of [...this.#asked.values()]) this.#settle(asked, error);
    this.#setLink("closed");
  }

  #greet() {
    this.socket.send({ type: "hello", id: HELLO_ID, version: VERSION });
    if (!this.#identity) return;
    const { name, secret, code, device } = this.#identity;
    if (!name || !secret) return this.socket.send({ type: "look_in", id: SIGN_IN_ID, code });
    this.socket.send({
      type: "sign_in",
      id: SIGN_IN_ID,
      name,
      secret,
      device,
      // A code may be good for one use, so it is shown only until it has let me in.
      code: this.welcome ? undefined : code,
      client: RUN,
      attempt: ++attempts,
    });
  }

  /** @param {Wire.Reply} reply an answer to `hello`, to `sign_in` or to the way back */
  #enter(reply) {
    if (reply.type === "refused") {
      if (PASSING.includes(reply.code)) this.socket.redial();
      else this.close(new Refusal(reply.code, reply.reason, reply));
    } else if (reply.type === "welcome") {
      this.#followName(reply.name);
      this.welcome = reply;
      this.#storeDown = "";
      this.#setClock(reply.now);
      const request = this.#wayBack();
      if (request) this.socket.send({ ...request, id: WAY_BACK_ID });
      else this.#carryOn();
      this.#listener(reply);
    } else if (reply.id === WAY_BACK_ID || !this.#identity) this.#carryOn();
  }

  /** What takes a new connection to where the last one was. @returns {Wire.Request | null} */
  #wayBack() {
    const { race, window, event } = this.state;
    const unpaired = this.#following?.type === "queue" && race?.rated && !race.starts_at;
    if (race && race.you !== null && !race.event && !unpaired) return { type: "resume", race: race.race };
    // Asking for the daily race again could lead to the next day's.
    if (window && !window.event && (window.turn || window.day))
      return { type: "follow_window", window: window.window, seat: false };
    // Entering again would bring back someone whom the organiser has removed meanwhile.
    if (event && this.#following?.type === "enter_event")
      return { type: "follow_event", event: event.event, seat: true };
    return this.#following;
  }

  /** Back in place: sends whatever is still unanswered. The way back leads to a window, not to an attempt. */
  #carryOn() {
    const { race } = this.state;
    this.#inPlace = true;
    for (const asked of this.#asked.values()) this.#transmit(asked);
    if (race?.window && race.you === null) this.submit({ type: "watch", race: race.race }, () => {});
    this.#setLink("ok");
  }

  /** After a drop, my board shows which moves were stored though their answers were lost. */
  #settleStored() {
    const { board } = this.state;
    for (const asked of this.#pending("play")) {
      if (board && "step" in asked.request && Number(asked.request.step) < board.step)
        this.#settle(asked, board);
    }
  }

  #loseLink() {
    this.#inPlace = false;
    for (const asked of this.#pending(...UNREPEATABLE)) {
      if (asked.sent)
        this.#settle(asked, new Refusal("link-lost", "the link dropped: that may not have arrived"));
    }
    this.#setLink("down", this.socket.blocked ? BLOCKED : "");
  }

  /** An organiser or another device can change my name, also while this one is offline. @param {string} name */
  #followName(name) {
    if (!this.welcome?.name || this.welcome.name === name) return;
    if (this.welcome.name === usualName()) keepName(name, /** @type {Identity} */ (this.#identity));
    this.welcome = { ...this.welcome, name };
  }

  /** @param {Wire.Reply} reply */
  #hear(reply) {
    if (reply.id >= HELLO_ID && reply.id <= WAY_BACK_ID) return this.#enter(reply);
    if (reply.type === "pong") {
      this.#storeDown = reply.waiting ? reply.reason || "the server is waiting" : "";
      this.#setClock(reply.now + (reply.waiting ? 0 : this.socket.roundTrip >> 1));
    }
    if (reply.type === "notice" && reply.code === "renamed") this.#followName(reply.fields.name);
    if (reply.type === "shared" && this.welcome)
      this.welcome = { ...this.welcome, address: reply.address, site: reply.site };
    if (this.#inPlace) this.#setLink(this.#storeDown ? "waiting" : "ok", this.#storeDown);
    const asked = this.#asked.get(reply.id);
    if (reply.type === "refused") {
      const refusal = new Refusal(reply.code, reply.reason, reply);
      if (reply.final) return this.close(refusal);
      if (asked && reply.code === "sign-in") return void this.#sendWithName(asked, refusal);
      if (asked) this.#settle(asked, refusal);
      if (asked?.request.type === "play") this.#drop("play");
      return this.#listener(reply);
    }
    const before = this.state.race?.race;
    const fresh = this.state.take(reply);
    // Sent again after a reconnect, an ending would end my game in the race that came next.
    if (before && before !== this.state.race?.race) this.#drop("play", "done", "forfeit");
    if (!this.#inPlace) this.#settleStored();
    // Watching someone's attempt is a part of following its window.
    const aside = this.state.window && asked?.request.type === "watch" && asked.request.race;
    if (asked && FOLLOWS.includes(asked.request.type) && !aside) this.#following = asked.request;
    if (asked) this.#settle(asked, reply);
    if (fresh) this.#listener(reply);
  }

  /** A new connection under my name returns to where this one is, and then sends the request.
   * @param {Asked} asked @param {Refusal} refusal */
  async #sendWithName(asked, refusal) {
    this.#asked.delete(Number(asked.request.id));
    const identity = await this.askName();
    if (!identity) return asked.settle(refusal);
    if (!this.#identity?.name && !this.error) {
      this.#identity = identity;
      this.socket.redial(0);
    }
    this.submit(asked.request, asked.settle);
  }

  /** @param {Asked} asked */
  #transmit(asked) {
    if (!this.#inPlace) return;
    asked.sent = true;
    this.socket.send(asked.request);
  }

  /** @param {...string} types */
  #pending(...types) {
    return [...this.#asked.values()].filter((asked) => types.includes(asked.request.type));
  }

  /** @param {...string} types */
  #drop(...types) {
    const stale = new Refusal("stale", "the board changed before this move was played");
    for (const asked of this.#pending(...types)) this.#settle(asked, stale);
  }

  /** @param {Asked} asked @param {Wire.Reply | Refusal} outcome */
  #settle(asked, outcome) {
    this.#asked.delete(Number(asked.request.id));
    asked.settle(outcome);
  }

  /** @param {number} now */
  #setClock(now) {
    this.#clock = now;
    this.#clockAt = performance.now();
  }

  /** @param {State["link"]} link */
  #setLink(link, reason = "") {
    if (link === this.state.link && reason === this.state.linkReason) return;
    this.state.link = link;
    this.state.linkReason = reason;
    this.#listener(null);
  }
}
