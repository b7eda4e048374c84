/** Draws any table or bracket that the server sends. */

import { day, timeOfDay } from "../client/words.js";
import { h } from "./dom.js";
import { meter } from "./scores.js";
import { actions, linkButton, person, profileLink } from "./widgets.js";

/** @import {Child} from "./dom.js" */

const FIT_ON_A_PHONE = 5;
const [STAGE_WIDTH, WIDEST_PHONE] = [176, 1000];

/** @param {Wire.Table | null | undefined} found @param {string} [me] the name whose row stands out
 * @param {(row: Wire.Row) => Child} [action] a button or a link for a row that has a race, after its first words
 * @param {boolean} [linked] whether I may open profiles */
export function drawTable(found, me, action, linked = true) {
  if (!found) return h("p.empty", "One moment…");
  const { title, columns, rows, empty, note, replays } = found;
  const words = columns.findIndex((it) => !it.right);
  const lines = rows.map((row) =>
    row.cells.map((cell, at) => [drawCell(cell, linked), at === words && row.race && [" ", action?.(row)]]),
  );
  const mine = rows.findIndex((row) => row.about === me);
  const body = rows.length ? table(title, columns, lines, mine) : h("p.empty", empty);
  return [
    found.bracket.length ? bracket(found, linked) : body,
    note && h("p.faint", note),
    replays.length > 0 && actions(replays.map((it) => linkButton(it.label, `#/replay/${it.race}`))),
  ];
}

/** @param {string} title @param {Partial<Wire.Column>[]} columns @param {Child[][]} rows
 * @param {number} mine the row that stands out */
export function table(title, columns, rows, mine) {
  // Only the single figures of priority 1 give way. Rounds and dates, which have 2, can be scrolled to.
  const crowded = columns.length > FIT_ON_A_PHONE;
  const props = columns.map((it) => ({
    class: it.right && "number",
    "data-spare": crowded && it.priority === 1,
  }));
  const headings = columns.map((it, at) => h("th", props[at], it.day ? day(it.day) : it.heading));
  const lines = rows.map((cells, row) =>
    h(
      "tr",
      { class: row === mine && "mine" },
      cells.map((cell, at) => h("td", props[at], cell)),
    ),
  );
  return scroller(title, h("table", h("thead", h("tr", headings)), h("tbody", lines)));
}

/** A keyboard can scroll it too. @param {string} title @param {Child} content */
const scroller = (title, content) =>
  h(".scroller", { tabindex: 0, role: "group", "aria-label": title }, content);

/** @param {Wire.Cell} cell */
export function drawCell({ text, role, note, tip, value, profile }, linked = true) {
  if (role === "bar") return meter(value);
  const words = role === "day" ? day(value) : role === "time" ? timeOfDay(value) : text;
  const content = linked && (profile || role === "player") ? profileLink(text) : person(words);
  return [
    h("span", { "data-role": role, title: tip || null }, content),
    note && [" ", h("small", person(note))],
  ];
}

/** @param {Wire.Table} found @param {boolean} linked */
function bracket({ title, bracket: stages, third_place: third }, linked) {
  /** @param {Wire.Row[]} sides */
  const match = (sides) =>
    h(
      ".match",
      sides.map((side) =>
        h(
          "p",
          side.cells.map((it) => drawCell(it, linked)),
        ),
      ),
    );
  const columns = stages.map((stage) => {
    const beside =
      stage === stages.at(-1) && third && h(".third", h("h2", third.title), third.matches.map(match));
    const matches = stage.matches.map((sides) =>
      h("li", { class: beside && "with-third" }, match(sides), beside),
    );
    const unreached = stage !== stages.at(-1) && !stage.matches.flat().some((side) => side.about);
    return h("section", { class: unreached && "unreached" }, h("h2", stage.title), h("ol", matches));
  });
  const narrow = innerWidth < Math.min((stages.length + 0.5) * STAGE_WIDTH, WIDEST_PHONE);
  return scroller(title, narrow ? h(".bracket-list", columns.reverse()) : h(".bracket", columns));
}
