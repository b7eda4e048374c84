/** Charts of cards home. */

import { clockFace } from "../client/words.js";
import { h } from "./dom.js";
import { bestFirst, byTable, tableName } from "./scores.js";
import { person } from "./widgets.js";

/** @import {Child} from "./dom.js" */

// Lines differ by more than colour.
const DASHES = ["none", "7 4", "1 5", "12 4 1 4", "4 7", "16 5"];

/** A line for each of the best few racers, whom it names if it leaves any out.
 * @param {Wire.Chart["seats"]} reached @param {(Wire.Racer | Wire.Place)[]} everyone @param {number} time
 * @param {Wire.RaceView} [race] which may name its tables */
export function chart(reached, everyone, time, race) {
  const racers = bestFirst(everyone)
    .slice(0, DASHES.length)
    .sort((one, other) => one.table - other.table || one.seat - other.seat);
  const [drawn, tables] = [byTable(racers).map((it) => it[0].table + 1), byTable(everyone).length];
  const part =
    tables > 1
      ? `Tables ${drawn.join(", ")}: the best ${drawn.length} of ${tables}`
      : `The best ${racers.length} of ${everyone.length}`;
  const most = 4 * Math.ceil(Math.max(1, ...racers.map((racer) => racer.home)) / 4);
  const span = Math.max(time, 1000);
  /** @param {number} seat */
  const steps = (seat) => (reached[seat] ?? []).map((at) => `H${Math.min(at / span, 1) * 100}v-1`).join("");
  const lines = racers.map(({ seat, name, home, table }) => ({
    path: `M0 ${most}${steps(seat)}H100`,
    label: [person(name), tables > 1 && h("small", tableName(race, table)), h("b", home)],
  }));
  return lineChart(
    "Cards home over time",
    most,
    [clockFace(0), clockFace(span)],
    lines,
    racers.length < everyone.length && part,
  );
}

/** Each path is drawn in a box 100 wide and `most` high.
 * @param {string} title @param {number} most @param {string[]} ends the words under its two ends
 * @param {{path: string, label: Child}[]} lines @param {Child} [note] */
export function lineChart(title, most, ends, lines, note) {
  /** @param {number} index @param {string} d */
  const line = (index, d) =>
    h("path", { d, "stroke-dasharray": DASHES[index], style: { stroke: `var(--series-${index})` } });
  return h(
    "figure.chart",
    h(
      ".chart-scale",
      { "aria-hidden": "true" },
      [most, most / 2, 0].map((home) => h("span", home)),
    ),
    h(
      "svg.chart-plot",
      {
        viewBox: `0 0 100 ${most}`,
        preserveAspectRatio: "none",
        role: "img",
        "aria-label": title,
      },
      h("path.chart-grid", { d: `M0 0h100M0 ${most / 2}h100M0 ${most}h100` }),
      lines.map(({ path }, index) => line(index, path)),
    ),
    h(".chart-times", h("span", ends[0]), h("span", ends[1])),
    h(
      "figcaption",
      note && h("p", note),
      lines.map(({ label }, index) =>
        h("span", h("svg", { "aria-hidden": "true" }, line(index, "M2 5h24")), label),
      ),
    ),
  );
}
