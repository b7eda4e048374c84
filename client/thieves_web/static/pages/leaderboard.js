/** The best ratings at each game. */

import { heading } from "../parts/frame.js";
import { drawTable } from "../parts/table.js";
import { panel, selectGame } from "../parts/widgets.js";

/** @import {App, Page} from "../app.js" */

/** @param {App} app @param {string} game empty for the usual one @returns {Promise<Page>} */
export async function open(app, game) {
  const { client } = app;
  let [leaders, { games }] = await Promise.all([
    client.ask({ type: "get_leaderboard", game: game || undefined }, "leaderboard"),
    client.ask({ type: "list_games" }, "games"),
  ]);
  /** @param {string} game */
  async function choose(game) {
    leaders = (await app.send({ type: "get_leaderboard", game }, "leaderboard")) ?? leaders;
    app.rename(`/leaderboard/${leaders.game}`);
  }
  return {
    view: () => [
      heading("Leaderboard"),
      panel("", selectGame(games, leaders.game, choose), drawTable(leaders.table, client.welcome?.name)),
    ],
  };
}
