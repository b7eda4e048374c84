/** Draws any table or bracket that the server sends. */

import { day, timeOfDay } from "../client/words.js";
import { h } from "./dom.js";
import { meter } from "./scores.js";
import { actions, linkButton, person, profileLink, table } from "./widgets.js";

/** @import {Child} from "./dom.js" */

/** @param {Wire.Table | null | undefined} found @param {string} [me] the name whose row stands out
 * @param {(row: Wire.Row) => Child} [action] a button or a link for a row that has a race, after its first words */
export function drawTable(found, me, action) {
  if (!found) return h("p.empty", "One moment…");
  const { title, columns, rows, empty, note, replays } = found;
  const headings = columns.map((it) => (it.right ? "#" : "") + (it.day ? day(it.day) : it.heading));
  const words = columns.findIndex((it) => !it.right);
  const lines = rows.map((row) =>
    row.cells.map((cell, at) => [drawCell(cell), at === words && row.race && [" ", action?.(row)]]),
  );
  const mine = rows.findIndex((row) => row.about === me);
  return [
    found.bracket.length ? bracket(found) : table(title, headings, lines, empty, mine),
    note && h("p.faint", note),
    replays.length > 0 && actions(replays.map((it) => linkButton(it.label, `#/replay/${it.race}`))),
  ];
}

/** @param {Wire.Cell} cell */
function drawCell({ text, role, note, tip, value }) {
  if (role === "bar") return meter(value);
  const words = role === "day" ? day(value) : role === "time" ? timeOfDay(value) : text;
  const content = role === "player" ? profileLink(text) : person(words);
  return [
    h("span", { "data-role": role, title: tip || null }, content),
    note && [" ", h("small", person(note))],
  ];
}

/** @param {Wire.Table} found */
function bracket({ title, bracket: stages, third_place: third }) {
  /** @param {Wire.Row[]} sides */
  const match = (sides) =>
    h(
      ".match",
      sides.map((side) => h("p", side.cells.map(drawCell))),
    );
  const columns = stages.map((stage) => {
    const beside =
      stage === stages.at(-1) && third && h(".third", h("h2", third.title), third.matches.map(match));
    const matches = stage.matches.map((sides) => h("li", match(sides), beside));
    return h("section", h("h2", stage.title), h("ol", matches));
  });
  return h(
    ".scroller",
    { tabindex: 0, role: "group", "aria-label": title },
    h(".bracket", { class: third && "with-third" }, columns),
  );
}
