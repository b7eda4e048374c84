/** A websocket that keeps itself open: it notices silence, and dials again until it is closed. */

import { decodeReply } from "../protocol/codec.js";
import { pack } from "../protocol/msgpack.js";

const PING_ID = 1;
const CHECK_EVERY = 250;
const PING_AFTER_SILENCE = 1500;
const PING_AT_LEAST_EVERY = 5000;
const WARN_AFTER = 1500;
const REDIAL_AFTER = 6000;
const LEAST_WAIT_ON_WAKING = 300;
const FIRST_PAUSE = 100;
const LONGEST_PAUSE = 1500;
const BLOCKED_AFTER_DIALS = 3;

/** @typedef {{opened(): void, heard(reply: Wire.Reply): void, stalled(): void, busy(): boolean, lost(): void}} Owner */

export class Socket {
  roundTrip = 0;
  /** @type {WebSocket | null} */
  #socket = null;
  #heardAt = 0;
  #pingAt = 0;
  // Silence counts only from when something was asked, since a hidden tab's timers may not run for minutes.
  /** @type {number | null} */
  #waitingSince = null;
  #pause = FIRST_PAUSE;
  #timer = 0;
  #hasOpened = false;
  #dialFailed = false;
  /** @type {AbortController | null} */
  #probing = null;
  #vainDials = 0;
  #checker = setInterval(() => this.#check(), CHECK_EVERY);
  #url;
  #owner;

  /** @param {string} url @param {Owner} owner */
  constructor(url, owner) {
    this.#url = url;
    this.#owner = owner;
    this.#dial();
  }

  /** Whether the server answers over HTTP though no websocket to it has ever opened. */
  get blocked() {
    return !this.#hasOpened && this.#vainDials >= BLOCKED_AFTER_DIALS;
  }

  /** @param {Wire.Request} request */
  send(request) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(pack(request));
  }

  /** After a sleep a socket can look open and be dead, so it gets only a moment to answer. */
  wake() {
    clearTimeout(this.#timer);
    if (this.#socket?.readyState !== WebSocket.OPEN) return this.#dial();
    this.#ping();
    const patience = Math.max(LEAST_WAIT_ON_WAKING, 2 * this.roundTrip);
    this.#timer = setTimeout(() => this.#waitingSince === null || this.redial(0), patience);
  }

  /** The pauses are spread out, so that a restarted server is not met by everyone at once. */
  redial(pause = this.#pause * (0.5 + Math.random() / 2)) {
    this.#hangUp();
    this.#pause = Math.min(2 * this.#pause, LONGEST_PAUSE);
    this.#timer = setTimeout(() => (this.#dialFailed ? this.#probe() : this.#dial()), pause);
    this.#owner.lost();
  }

  close() {
    clearInterval(this.#checker);
    this.#hangUp();
  }

  #dial() {
    this.#hangUp();
    const socket = new WebSocket(this.#url);
    this.#socket = socket;
    this.#dialFailed = true;
    this.#waitingSince = this.#pingAt = performance.now();
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      this.#hasOpened = true;
      this.#dialFailed = false;
      this.#owner.opened();
    };
    socket.onclose = () => this.redial();
    socket.onmessage = ({ data }) => {
      this.#heardAt = performance.now();
      this.#waitingSince = null;
      const reply = decodeReply(new Uint8Array(data));
      if (reply?.id === PING_ID) {
        this.roundTrip = Math.min(Math.round(this.#heardAt - this.#pingAt), 1000);
        // Only a connection that has lasted makes the next failure a new one, to be retried at once.
        this.#pause = FIRST_PAUSE;
      }
      if (reply) this.#owner.heard(reply);
    };
  }

  /** Firefox delays each websocket after a failed one, by up to a minute, so the next waits until HTTP answers.
   * That also tells a server that is down from a websocket that is blocked, which no browser does. */
  async #probe() {
    const probe = new AbortController();
    this.#probing = probe;
    this.#timer = setTimeout(() => this.redial(0), REDIAL_AFTER);
    const answer = await fetch("/version", { cache: "no-store", signal: probe.signal }).catch(() => null);
    if (probe.signal.aborted) return;
    this.#probing = null;
    this.#vainDials = answer?.ok ? this.#vainDials + 1 : 0;
    if (answer && answer.status < 500) this.#dial();
    else this.redial();
  }

  #hangUp() {
    clearTimeout(this.#timer);
    this.#probing?.abort();
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
    this.#socket = null;
  }

  #ping() {
    this.#waitingSince = this.#pingAt = performance.now();
    this.send({ type: "ping", id: PING_ID });
  }

  #check() {
    const now = performance.now();
    if (!this.#socket) return;
    if (this.#waitingSince === null) {
      // Away from a game nobody is in a hurry to know, and a crowd's pings add up.
      const silent = this.#owner.busy() && now - this.#heardAt > PING_AFTER_SILENCE;
      if (silent || now - this.#pingAt > PING_AT_LEAST_EVERY) this.#ping();
    } else if (now - this.#waitingSince > REDIAL_AFTER) this.redial();
    else if (now - this.#waitingSince > WARN_AFTER) this.#owner.stalled();
  }
}
