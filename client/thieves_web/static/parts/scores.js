/** Racers' progress, and the race's clock. */

import { elapsed } from "../client/state.js";
import { clockFace, ordinal, standingOf } from "../client/words.js";
import { DECK_SIZE } from "../protocol/generated.js";
import { h, ticking } from "./dom.js";
import { icon } from "./icons.js";
import { person, profileLink } from "./widgets.js";

/** @import {State} from "../client/state.js" */

const ROWS_OF_A_STRIP = 4;
const LAST_MINUTE = 60_000;
const SIDES = [
  ["behind", "▼ ", "Level, 2nd"],
  ["level", "", "Level"],
  ["ahead", "▲ ", "Level, 1st"],
];

/** @param {number} home */
export const meter = (home) => h("span.meter", { style: { "--share": (home / DECK_SIZE).toFixed(3) } });

/** It leads to a profile, which only a person has. @param {Wire.Racer | Wire.Place} racer */
export const racerLink = ({ name, bot, ghost }) => (bot || ghost ? person(name) : profileLink(name));

/** A long name is cut short, so the label of a bot or a ghost also goes in front.
 * @param {Wire.Racer} racer @param {boolean} [linked] */
export const racerName = (racer, linked) =>
  h(
    "span.name",
    racer.ghost ? icon("ghost") : racer.bot && icon("bot"),
    linked ? racerLink(racer) : person(racer.name),
    " ★".repeat(racer.wins),
  );

/** @param {Wire.Racer[]} racers */
export const hasTables = (racers) => racers.some((racer) => racer.table !== racers[0].table);

/** @param {Wire.RaceView | null | undefined} race @param {number} table */
export const tableName = (race, table) => race?.table_names[table] ?? `Table ${table + 1}`;

/** A list for each table, in the order in which they first appear. @template {{table: number}} T @param {T[]} racers */
export const byTable = (racers) =>
  [...new Set(racers.map((racer) => racer.table))].map((table) => racers.filter((it) => it.table === table));

/** Whole tables, those with most cards home first. @template {Wire.Racer | Wire.Place} T @param {T[]} racers */
export const bestFirst = (racers) =>
  byTable(racers)
    .sort((one, other) => other[0].home - one[0].home)
    .flat();

/**
 * What only those who watch get.
 * @typedef {object} Watched
 * @property {Wire.RaceView | null} [race] which may name its tables
 * @property {number[]} [stuck] seats
 * @property {number[]} [shown] the seats whose boards are on the screen
 * @property {(seat: number) => unknown} [choose] makes each row a button
 */

/** By table, and then best first. With `watched`, names are links: a player's stray tap must not lead out of a game.
 * @param {Wire.Racer[]} racers @param {number | null} you @param {Watched} [watched] */
export function scores(racers, you, watched) {
  const named = hasTables(racers);
  /** @param {Wire.Racer} racer @param {number} index @param {Wire.Racer[]} table */
  function row(racer, index, table) {
    const standing = watched?.stuck?.includes(racer.seat) ? "stuck" : standingOf(racer);
    const choose = watched?.choose;
    return h(
      "li",
      {
        key: racer.seat,
        class: racer.seat === you ? "mine" : leads(racer) && "leads",
        "data-table": named && !index && tableName(watched?.race, racer.table),
        "aria-current": watched?.shown?.includes(racer.seat) && "true",
      },
      h("span.place", table.length > 1 && table[0].home > 0 && racer.place > 0 && ordinal(racer.place)),
      racerName(racer, Boolean(watched)),
      h("small", { class: !standing && "stock" }, standing || stockWords(racer)),
      h("span.gap", gapOf(racer, table)),
      choose ? scoreButton(racer, () => choose(racer.seat)) : h("b", racer.home),
      meter(racer.home),
    );
  }
  const rows = byTable(racers).map((table) => table.map(row));
  return h("ol.scores", { "aria-label": "Scores", tabindex: 0 }, rows);
}

/** The scores, made to stand over or beside boards. @param {State} state @param {Watched} [watched] */
export const strip = ({ racers, race, commentary }, watched) =>
  h(
    ".strip",
    { "data-columns": hasTables(racers) || racers.length > ROWS_OF_A_STRIP ? 2 : 1 },
    h("p.legend", { "aria-hidden": "true" }, h("span", "Gap"), h("span", "Cards home")),
    scores(racers, race?.you ?? null, { race, stuck: commentary?.stuck, ...watched }),
  );

/** @param {Wire.Racer} racer */
export const leads = (racer) => racer.place === 1 && racer.home > 0;

/** It stretches over whatever holds it, under the name's link. @param {Wire.Racer} racer @param {() => unknown} onclick */
export const scoreButton = ({ name, home }, onclick) =>
  h("button.score", { type: "button", onclick, "aria-label": `${name}: ${home} home` }, h("b", home));

/** The leader's lead, and how far each of the rest is behind. @param {Wire.Racer} racer @param {Wire.Racer[]} table */
function gapOf(racer, table) {
  const counting = table.filter((it) => it.status !== "forfeit" && it.status !== "absent");
  const rivals = counting.filter((it) => it !== racer).map((it) => it.home);
  if (!counting.includes(racer) || !rivals.length) return "";
  const gap = racer.home - Math.max(...rivals);
  return gap > 0 ? `+${gap}` : gap < 0 ? `−${-gap}` : racer.home ? "=" : "";
}

/** How I stand against the best of my rivals. `side` is 1 if I would win now, -1 if not, and 0 before any score.
 * @param {Wire.Racer[]} racers best first @param {number | null} you */
export function leadOf(racers, you) {
  const me = racers.find((racer) => racer.seat === you);
  const rival = racers.find((racer) => racer !== me && racer.status !== "forfeit");
  if (!me || !rival) return null;
  const cards = me.home - rival.home;
  return { cards, side: Math.sign(cards || (me.home && rival.place - me.place)) };
}

/** @param {ReturnType<typeof leadOf>} lead */
export function leadBadge(lead) {
  if (!lead) return null;
  const [look, arrow, level] = SIDES[lead.side + 1];
  const words = lead.cards ? `${Math.abs(lead.cards)} ${look}` : level;
  return h("p.lead", { class: look }, h("span", { "aria-hidden": "true" }, arrow), words);
}

/** @param {Wire.Racer} racer */
const stockWords = ({ stock }) => (stock === null ? "" : `${stock} to draw`);

/** The time left, or without a limit and afterwards the time played. @param {Wire.RaceView} race @param {{now(): number}} clock */
export const raceClock = (race, clock) =>
  ticking(() => {
    const played = elapsed(race, clock.now());
    const left = race.ends_at && race.phase !== "over" ? race.ends_at - race.starts_at - played : null;
    const face = clockFace(left === null ? played : left + 999);
    return h(
      "span.clock",
      { role: "timer", translate: "no", class: left !== null && left <= LAST_MINUTE && "urgent" },
      face,
    );
  });
