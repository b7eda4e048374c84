/** How an event is put into words. */

import { clockFace, dotted, moment, sentence, spellTime, titled } from "../../client/words.js";
import { h } from "../../parts/dom.js";
import { FORMATS } from "../../protocol/generated.js";

/** @import {State} from "../../client/state.js" */

const MOST_WINNERS_NAMED = 3;
const WEEK = 7 * 86_400_000;

/** @param {State} state @returns {Pick<Wire.Standings, "rows" | "rounds">} */
export const standingsOf = ({ latest: { standings, event } }) =>
  standings && standings.event === event?.event ? standings : { rows: [], rounds: 0 };

/** The racers in the deal that is being played. @param {State} state */
export function liveOf({ latest: { live_scores, event } }) {
  const inPlay = event?.phase === "playing" && !event.next_at && live_scores?.race === event.race;
  return inPlay ? live_scores.players : [];
}

/** @param {number} every milliseconds between repeats */
export const repeatWords = (every) =>
  every > 0 && (every === WEEK ? "Weekly" : `Every ${spellTime(every).replace(/^1 /, "")}`);

/** @param {Wire.EventView} view */
export function eventDetail({ format, options, phase, round, rounds, rated, members, every }) {
  const stage = phase === "over" ? "Finished" : round ? `Round ${round} of ${rounds}` : "Check-in";
  return dotted(
    titled(options.game),
    FORMATS[format].title,
    rated && "Rated",
    members && "Members only",
    repeatWords(every),
    stage,
  );
}

/** @param {Wire.EventView} view @param {number} now */
export const eventClock = ({ until, paused, next_at, window }, now) =>
  until > 0 &&
  (!window || next_at > 0) &&
  !paused &&
  h(
    "p.event-clock",
    { role: "timer" },
    h("small", next_at ? "Next deal in" : "Time left"),
    h("span.clock", clockFace(until - now + 999)),
  );

/** @param {Wire.EventView} view @param {ReturnType<typeof standingsOf>} standings */
export function headline(view, { rows, rounds }) {
  if (view.phase === "over") {
    const first = rows.filter((row) => row.place === 1 && rounds).map((row) => row.name);
    if (!first.length || first.length > MOST_WINNERS_NAMED) return "The event is over.";
    return `${first.join(" and ")} ${first.length === 1 ? "wins" : "share first place"}!`;
  }
  if (view.paused) return "Paused: the clocks have stopped.";
  if (view.note) return sentence(view.note);
  if (view.phase === "playing" && view.window) return `Round ${view.round} is open.`;
  if (view.phase === "playing")
    return `Round ${view.round} ${view.next_at ? "goes on with a fresh deal" : "is being played"}.`;
  if (view.next_at && view.round) return `Break. Round ${view.round + 1} starts by itself.`;
  if (view.phase === "break") return `Round ${view.round + 1} starts when the organiser says.`;
  const start = view.starts_at ? `It starts ${moment(view.starts_at)}.` : "The organiser starts round 1.";
  const here = rows.filter((row) => row.attendance === "in").length;
  return `${here}${here < rows.length ? ` of ${rows.length}` : ""} checked in. ${start}`;
}

/** For an entrant. @param {Wire.EventView} view @param {boolean} atRace */
export function advice({ playing, phase, attendance, race, window }, atRace) {
  if (!playing || phase === "over") return "";
  if (attendance === "withdrawn" || attendance === "expected") return "You are not being paired.";
  if (attendance !== "in") return "";
  if (window)
    return phase === "playing" ? "" : "You are in: each round will be under Your turn, on the home page.";
  if (phase !== "playing") return "You are in: leave this open, and your game will appear.";
  return race && !atRace ? "You have no game in this deal: a bye, a walkover or a late entry." : "";
}
