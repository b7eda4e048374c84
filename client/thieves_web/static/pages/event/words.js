/** How an event is put into words. */

import { clockFace, dotted, spellTime, titled } from "../../client/words.js";
import { h } from "../../parts/dom.js";

/** @import {State} from "../../client/state.js" */

const WEEK = 7 * 86_400_000;

/** @param {State} state @returns {Pick<Wire.Standings, "rows" | "rounds">} */
export const standingsOf = ({ latest: { standings, event } }) =>
  standings && standings.event === event?.event ? standings : { rows: [], rounds: 0 };

/** @param {number} every milliseconds between repeats */
export const repeatWords = (every) =>
  every > 0 && (every === WEEK ? "Weekly" : `Every ${spellTime(every).replace(/^1 /, "")}`);

/** @param {Wire.EventView} view */
export const eventDetail = ({ options, rated, members, every, detail }) =>
  dotted(titled(options.game), rated && "Rated", members && "Members only", repeatWords(every), detail);

/** The countdown before a deal is no part of the time left. @param {Wire.EventView} view @param {number} now */
export const eventClock = ({ until, paused, next_at, window, options }, now) =>
  until > 0 &&
  (!window || next_at > 0) &&
  !paused &&
  h(
    "p.event-clock",
    { role: "timer" },
    h("small", next_at ? "Next deal in" : "Time left"),
    h("span.clock", clockFace(Math.min(until - now + 999, next_at ? Infinity : options.limit))),
  );
