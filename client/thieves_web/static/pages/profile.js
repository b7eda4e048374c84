/** A player's history, statistics, ratings and rivals. */

import { h } from "../parts/dom.js";
import { heading } from "../parts/frame.js";
import { drawTable } from "../parts/table.js";
import { actions, button, linkButton, panel, person, tabs } from "../parts/widgets.js";
import { replayRoute } from "../protocol/links.js";
import { challengeButton } from "./people.js";

/** @import {App, Page} from "../app.js" */

const FULL_PAGE = 50;

/** @param {App} app @param {string} who @returns {Promise<Page>} */
export async function open(app, who) {
  const { client } = app;
  const profile = await client.ask({ type: "get_profile", name: who }, "profile");
  const { name, tables } = profile;
  const tallies = [...profile.tallies, ...profile.own_clock];
  const mine = name === client.welcome?.name;
  const [history] = tables;
  const titles = tables.map((it) => it.title);
  let [shown, mayHaveMore] = [history, history.rows.length >= FULL_PAGE];

  async function fetchOlder() {
    mayHaveMore = false;
    const older = await app.send({ type: "get_profile", name, skip: history.rows.length }, "profile");
    history.rows.push(...(older?.tables[0].rows ?? []));
    mayHaveMore = !older || older.history.length >= FULL_PAGE;
  }

  async function block() {
    const blocked = !profile.blocked;
    if (await app.send({ type: "block", name, blocked })) profile.blocked = blocked;
    app.tell(profile.blocked ? `${name} can no longer challenge you.` : `${name} can challenge you.`);
  }

  /** @param {string} label @param {number} number */
  const figure = (label, number) => h("p", h("b", number), h("small", label));
  /** @param {"played" | "first" | "solved"} field */
  const total = (field) =>
    tallies.reduce((sum, it) => sum + (field === "first" && it.practice ? 0 : it[field]), 0);
  return {
    view: () => [
      heading(person(name)),
      profile.may_challenge &&
        actions(challengeButton(app, name), button(profile.blocked ? "Unblock" : "Block", block)),
      h(
        ".figures",
        figure("played", total("played")),
        figure("races won", total("first")),
        figure("deals solved", total("solved")),
        figure("most home", Math.max(0, ...tallies.map((it) => it.best_home))),
      ),
      panel(
        "",
        tabs(titles, shown.title, (title) => {
          shown = tables[titles.indexOf(title)];
        }),
        drawTable(shown, undefined, (row) =>
          linkButton("Replay", `#${replayRoute(row.race, { player: name })}`),
        ),
        shown === history && mayHaveMore && button("Older games", fetchOlder),
      ),
      actions(
        client.welcome?.role !== "guest" && linkButton("Leaderboard", "#/leaderboard"),
        mine && linkButton("My devices", "#/devices"),
      ),
    ],
  };
}
