/** Where a replay stands: whose game is shown, beside whose, at which move, and whether it is playing. */

/** @import {Track} from "../../client/track.js" */

const SPEEDS = [1, 2, 4, 8, 16];

export class Playback {
  index = 0;
  speed = 1;
  /** @type {Track | null} */
  other = null;
  /** The first board that differs from the other's game. @type {number | null} */
  parting = null;
  /** While it plays. @type {(() => void) | null} */
  pause = null;
  #timers;

  /** @param {Track} track @param {{after(milliseconds: number, act: () => void): () => void}} timers */
  constructor(track, timers) {
    this.track = track;
    this.#timers = timers;
  }

  go(to = this.index) {
    this.index = Math.min(Math.max(to, 0), this.track.end);
    this.pause?.();
    this.pause = null;
  }

  togglePlay() {
    if (this.pause) return this.go();
    if (this.index === this.track.end) this.go(0);
    this.#play();
  }

  faster() {
    this.speed = SPEEDS[(SPEEDS.indexOf(this.speed) + 1) % SPEEDS.length];
  }

  /** To just before the next draw, or the previous one. @param {number} by */
  skip(by) {
    const { track, index } = this;
    const before = (/** @type {number} */ on) => track.spanOf(track.draws[index] + on).at(-1);
    this.go(by > 0 && index < Number(before(0)) ? before(0) : (before(by) ?? by * track.end));
  }

  /** Another game, at the same draw unless told where. @param {Track} next @param {number} [at] */
  show(next, at) {
    const old = this.track;
    this.track = next;
    this.compare(next === this.other ? old : this.other);
    this.go(at ?? next.spanOf(old.draws[this.index])[0] ?? next.end);
  }

  /** @param {Track | null} other */
  compare(other) {
    this.other = other;
    this.parting = other && this.track.divergence(other);
  }

  #play() {
    if (this.index === this.track.end) return;
    this.pause = this.#timers.after(this.track.pauseBefore(this.index + 1) / this.speed, () => {
      this.go(this.index + 1);
      this.#play();
    });
  }
}
