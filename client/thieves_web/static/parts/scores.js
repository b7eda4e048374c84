/** Racers' progress, and the race's clock. */

import { elapsed } from "../client/timeline.js";
import { clockFace, ordinal, standingOf } from "../client/words.js";
import { DECK_SIZE } from "../protocol/generated.js";
import { h, ticking } from "./dom.js";
import { icon } from "./icons.js";
import { person } from "./widgets.js";

const LAST_MINUTE = 60_000;
const SIDES = [
  ["behind", "▼ ", "Level, 2nd"],
  ["level", "", "Level"],
  ["ahead", "▲ ", "Level, 1st"],
];

/** @param {number} home */
export const meter = (home) => h("span.meter", { style: { "--share": (home / DECK_SIZE).toFixed(3) } });

/** A long name is cut short, so the label of a bot or a ghost also goes in front. @param {Wire.Racer} racer */
export const racerName = ({ name, bot, ghost, wins }) =>
  h("span.name", ghost ? icon("ghost") : bot && icon("bot"), person(name), " ★".repeat(wins));

/** Best first. A narrow screen shows only the `near` ones: the leader, me and whoever I am chasing.
 * @param {Wire.Racer[]} racers @param {number | null} you */
export function scores(racers, you) {
  const mine = racers.findIndex((racer) => racer.seat === you);
  return h(
    "ol.scores",
    { "aria-label": "Scores", tabindex: 0 },
    racers.map((racer, index) =>
      h(
        "li",
        {
          key: racer.seat,
          class:
            index === mine ? "mine" : index > 0 && racers[index - 1].table !== racer.table && "next-table",
          "data-near": [0, Math.max(mine - 1, 1), Math.max(mine, 2)].includes(index),
        },
        h("span.place", racers.length > 1 && racer.home > 0 && racer.place > 0 && ordinal(racer.place)),
        racerName(racer),
        h("small", { class: !standingOf(racer) && "stock" }, standingOf(racer) || stockWords(racer)),
        h("b", racer.home),
        meter(racer.home),
      ),
    ),
  );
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
