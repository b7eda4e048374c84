/** Which sound a change at the table makes. */

import { play } from "../../parts/sounds.js";

const HALF_MINUTE = 30_000;

/** `side` is as in `leadOf`, and `left` is the time left.
 * @typedef {{moves: number, home: number, side: number, left: number}} Moment */

/** Returns what is told of each moment. It sounds only the weightiest change since the last. */
export function tableSounds() {
  /** @type {Moment | undefined} */
  let last;
  let hurried = false;
  /** @param {Moment} now */
  return (now) => {
    const before = last ?? now;
    last = now;
    if (now.left <= HALF_MINUTE && !hurried) {
      hurried = true;
      play("hurry");
    } else if (now.side && now.side !== before.side) play(now.side > 0 ? "ahead" : "behind");
    else if (now.home > before.home) play("home");
    else if (now.moves > before.moves) play("move");
  };
}
