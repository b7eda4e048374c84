/** A player's history, statistics, ratings and rivals. */

import { clockFace, day, dotted, ordinal, ratingWords, titled } from "../client/words.js";
import { h } from "../parts/dom.js";
import { frame, heading } from "../parts/frame.js";
import {
  actions,
  button,
  entry,
  linkButton,
  panel,
  person,
  profileLink,
  table,
  tabs,
} from "../parts/widgets.js";

/** @import {App, Page} from "../app.js" */
/** @import {Child} from "../parts/dom.js" */

export const PROVISIONAL = "A rating marked ? is provisional: it rests on only a few races.";
const FULL_PAGE = 50;

/** @param {App} app @param {string} who @returns {Promise<Page>} */
export async function profile(app, who) {
  const { client } = app;
  const { name, history, tallies, ratings, rivals } = await client.ask(
    { type: "get_profile", name: who },
    "profile",
  );
  const mine = name === client.welcome?.name;
  let mayHaveMore = history.length >= FULL_PAGE;
  let sheet = "History";

  async function fetchOlder() {
    mayHaveMore = false;
    const older = await app.attempt(
      client.ask({ type: "get_profile", name, skip: history.length }, "profile"),
    );
    history.push(...(older?.history ?? []));
    mayHaveMore = !older || older.history.length >= FULL_PAGE;
  }

  /** @type {Record<string, () => Child>} */
  const sheets = {
    History: () => [
      history.length
        ? h(
            "ul.entries",
            history.map((race) => pastRace(race, name)),
          )
        : h("p.empty", mine ? "No finished games yet." : "No public races yet."),
      mayHaveMore && button("Older games", fetchOlder),
    ],
    Statistics: () =>
      table(
        "Statistics",
        ["Game", "#Played", "#First", "#Solved", "#Mean", "#Best", "#Fastest"],
        tallies.map(tally),
        "No finished games yet.",
      ),
    Ratings: () => [
      table(
        "Ratings",
        ["Game", "#Rating", "#Races"],
        ratings.map((it) => [titled(it.game), h("b", ratingWords(it)), it.races]),
        "No ratings yet: quick matches are rated.",
      ),
      ratings.some((it) => it.provisional) && h("p.faint", PROVISIONAL),
    ],
    Rivals: () =>
      table(
        "Rivals",
        ["Rival", "#Won", "#Tied", "#Lost"],
        rivals.map((it) => [
          it.rival.endsWith("(bot)") ? it.rival : profileLink(it.rival),
          it.won,
          it.tied,
          it.lost,
        ]),
        "No duels yet.",
      ),
  };
  /** @param {string} label @param {number} number */
  const figure = (label, number) => h("p", h("b", number), h("small", label));
  /** @param {"played" | "first" | "solved"} field */
  const total = (field) =>
    tallies.reduce((sum, it) => sum + (field === "first" && it.practice ? 0 : it[field]), 0);
  return {
    view: () =>
      frame(
        app,
        heading(person(name)),
        h(
          ".figures",
          figure("played", total("played")),
          figure("races won", total("first")),
          figure("deals solved", total("solved")),
          figure("most home", Math.max(0, ...tallies.map((it) => it.best_home))),
        ),
        panel(
          "",
          tabs(Object.keys(sheets), sheet, (chosen) => {
            sheet = chosen;
          }),
          sheets[sheet](),
        ),
        actions(
          client.welcome?.role !== "guest" && linkButton("Leaderboard", "#/leaderboard"),
          mine && linkButton("My devices", "#/devices"),
        ),
      ),
  };
}

/** @param {Wire.PastRace} race @param {string} name */
function pastRace(race, name) {
  const own = race.places.find((place) => place.name === name);
  const title = dotted(
    race.practice ? "Practice" : own && ordinal(own.place),
    race.title || titled(race.game),
  );
  const scores = race.places.map((place) => `${place.name} ${place.home}`).join(", ");
  return entry(
    `#/replay/${race.race}`,
    title,
    dotted(day(race.date), scores, race.rated && "rated"),
    "Replay",
  );
}

/** @param {Wire.Tally} it */
const tally = (it) => [
  [titled(it.game), " ", h("small", it.practice ? "practice" : "races")],
  it.played,
  !it.practice && it.first,
  it.solved,
  (it.total_home / Math.max(it.played, 1)).toFixed(1),
  it.best_home,
  it.solved > 0 && clockFace(it.best_time),
];
