/** An event's tables: the standings, the deal in play and the cross-table. */

import { dotted, standingOf } from "../../client/words.js";
import { h } from "../../parts/dom.js";
import { scores } from "../../parts/scores.js";
import { person, table } from "../../parts/widgets.js";
import { FORMATS } from "../../protocol/generated.js";
import { liveOf, standingsOf } from "./words.js";

/** @import {State} from "../../client/state.js" */

const ATTENDANCE = { in: "", expected: "not here", withdrawn: "withdrawn", out: "out" };
/** @type {Record<string, string | undefined>} */
const LETTERS = { win: "W", draw: "D", loss: "L", forfeit: "F", absent: "A" };
/** @type {Record<string, string | undefined>} */
export const NO_TABLE = { bye: "bye", late: "late", withdrawn: "wd", absent: "abs", forfeit: "ff", out: "" };

/** @param {State} state @param {number} [first] the first row, where they do not all fit @param {number} [most] */
export function standingsTable(state, first = 0, most = Number.POSITIVE_INFINITY) {
  const view = /** @type {Wire.EventView} */ (state.latest.event);
  const standings = standingsOf(state);
  const rows = standings.rows.slice(first, first + most);
  const live = new Map(liveOf(state).map((racer) => [racer.name, racer]));
  const { buchholz } = FORMATS[view.format];
  const scored = standings.rounds > 0;
  /** @param {Wire.Standing} it */
  function cells(it) {
    const racer = live.get(it.name);
    const word = racer ? standingOf(racer) : ATTENDANCE[it.attendance] || (!view.round && "checked in");
    const figures = [h("b", it.points), ...(buchholz ? [it.buchholz] : []), it.home];
    return [
      ...(scored ? [it.place || ""] : []),
      [person(it.name), " ", h("small", dotted(word))],
      ...(scored ? figures.map((figure) => it.place > 0 && figure) : []),
      ...(live.size ? [h("b.live", racer?.home)] : []),
    ];
  }
  const headings = scored
    ? ["Place", "Player", "#Points", ...(buchholz ? ["#Buchholz"] : []), "#Home"]
    : ["Player"];
  if (live.size) headings.push("#This deal");
  const mine = rows.findIndex((row) => row.entrant === view.you);
  return table("Standings", headings, rows.map(cells), "Nobody has joined yet.", mine);
}

/** @param {State} state */
export function liveTables(state) {
  const live = liveOf(state);
  const numbers = [...new Set(live.map((racer) => racer.table))];
  if (!live.length) return h("p.empty", "No deal is being played.");
  /** @param {number} number */
  const one = (number) =>
    h(
      "div",
      numbers.length > 1 && h("h2", `Table ${number + 1}`),
      scores(
        live.filter((it) => it.table === number),
        state.race?.you ?? null,
      ),
    );
  return h(".live-tables", numbers.map(one));
}

/** A column for each round. @param {Wire.Report} report */
export function crossTable({ view, standings, rounds }) {
  const rows = rounds.length ? standings.rows.filter((row) => row.place) : [];
  const lines = new Map(rows.map((row, index) => [row.entrant, index + 1]));
  const { duels } = FORMATS[view.format];
  /** @param {Wire.RoundReport} round @param {number} entrant */
  function cell({ tables, marks }, entrant) {
    const rival = duels ? tables.find((it) => it.includes(entrant))?.find((it) => it !== entrant) : undefined;
    const [line, mark] = [lines.get(rival ?? -1), marks[entrant]];
    if (!mark) return line ? `v${line}` : "·";
    const words = line ? `${LETTERS[mark.outcome] ?? ""}${line}` : (NO_TABLE[mark.outcome] ?? mark.points);
    return h(
      "span.mark",
      { "data-outcome": mark.outcome, title: `${mark.outcome}, ${mark.home} home` },
      words,
      mark.corrected && "*",
    );
  }
  return [
    table(
      "Cross-table",
      ["Row", "Player", "#Points", ...rounds.map((_, index) => `#R${index + 1}`)],
      rows.map((it, index) => [
        index + 1,
        person(it.name),
        h("b", it.points),
        ...rounds.map((round) => cell(round, it.entrant)),
      ]),
      "No round has started yet.",
      rows.findIndex((row) => row.entrant === view.you),
    ),
    duels &&
      rows.length > 0 &&
      h("p.faint", "W4 is a win against row 4, D a draw and L a loss. A star marks a correction."),
  ];
}
