/** The best ratings at each game. */

import { ratingWords } from "../client/words.js";
import { h } from "../parts/dom.js";
import { frame, heading } from "../parts/frame.js";
import { panel, profileLink, select, table } from "../parts/widgets.js";
import { PROVISIONAL } from "./profile.js";

/** @import {App, Page} from "../app.js" */

/** @param {App} app @returns {Promise<Page>} */
export async function leaderboard(app) {
  const { client } = app;
  /** @param {string} [game] */
  const fetch = (game) => client.ask({ type: "get_leaderboard", game }, "leaderboard");
  let [leaders, { games }] = await Promise.all([fetch(), client.ask({ type: "list_games" }, "games")]);
  /** @param {string} game */
  async function choose(game) {
    leaders = (await app.attempt(fetch(game))) ?? leaders;
  }
  return {
    view: () =>
      frame(
        app,
        heading("Leaderboard"),
        panel(
          "",
          select(
            "Game",
            games.map((it) => [it.name, it.title]),
            leaders.game,
            choose,
          ),
          table(
            "Ratings",
            ["Place", "Player", "#Rating", "#Races"],
            leaders.ratings.map((it, index) => [
              index + 1,
              profileLink(it.name),
              h("b", ratingWords(it)),
              it.races,
            ]),
            "Nobody is rated at this game yet: quick matches are rated.",
            leaders.ratings.findIndex((it) => it.name === client.welcome?.name),
          ),
          leaders.ratings.some((it) => it.provisional) && h("p.faint", PROVISIONAL),
        ),
      ),
  };
}
