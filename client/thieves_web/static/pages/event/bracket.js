/** Rounds drawn as a bracket, through to the final. */

import { h } from "../../parts/dom.js";
import { person } from "../../parts/widgets.js";
import { NO_TABLE } from "./sheets.js";

/** @param {Wire.Report} report */
export function bracket({ view, standings, rounds }) {
  if (!rounds.length) return h("p.empty", "The bracket is drawn when the first round starts.");
  const names = new Map(standings.rows.map((row) => [row.entrant, row.name]));
  const columns = [];
  /** @type {(number | undefined)[]} */
  let slots = rounds[0].tables.flatMap((table) => [table[0], table[1]]);
  for (let level = 0; slots.length > 1; level++) {
    /** @param {number | undefined} entrant @returns {Wire.Mark | undefined} */
    const markOf = (entrant) => rounds[level]?.marks[entrant ?? -1];
    /** @param {number | undefined} entrant */
    const side = (entrant) => {
      const mark = markOf(entrant);
      const score = mark && (NO_TABLE[mark.outcome] ?? (view.options.best_of > 1 ? mark.wins : mark.home));
      return h(
        "p",
        { class: mark && (mark.points ? "through" : "faint") },
        h("span.name", entrant === undefined ? "–" : person(names.get(entrant) ?? "")),
        h("span", score),
      );
    };
    const pairs = Array.from({ length: Math.ceil(slots.length / 2) }, (_, at) =>
      slots.slice(2 * at, 2 * at + 2),
    );
    const title = ["Final", "Semi-finals"][pairs.length - 1] ?? `Round ${level + 1}`;
    const third = rounds[level]?.third_place && rounds[level].tables.at(-1);
    const matches = pairs.map((pair) =>
      h(
        "li",
        h(".match", pair.map(side)),
        third && h(".third", h("h2", "Third place"), h(".match", [third[0], third[1]].map(side))),
      ),
    );
    columns.push(h("section", h("h2", title), h("ol", matches)));
    slots = pairs.map((pair) => pair.find((entrant) => markOf(entrant)?.points));
  }
  return h(
    ".scroller",
    { tabindex: 0, role: "group", "aria-label": "Bracket" },
    h(".bracket", { class: rounds.some((it) => it.third_place) && "with-third" }, columns),
  );
}
