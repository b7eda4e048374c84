/** A bare scoreboard with a clear background, to lay over a stream. It shows no card. */

import { h } from "../parts/dom.js";
import { raceClock, scores } from "../parts/scores.js";

/** @import {App, Page} from "../app.js" */

const MOST_SHOWN = 16;

/** @param {App} app @returns {Page} */
export function scoreboard(app) {
  const { client } = app;
  const { classList } = document.documentElement;
  classList.add("clear");
  return {
    unattended: true,
    close() {
      classList.remove("clear");
      client.leave();
    },
    view() {
      const { race, event, racers, comment } = client.state;
      const running = race && race.starts_at > 0 && race.phase !== "countdown";
      return h(
        "main.scoreboard",
        h(
          "header",
          h("h1", race?.title || event?.name || race?.game.title),
          running && raceClock(race, client),
        ),
        racers.length ? scores(racers.slice(0, MOST_SHOWN), null) : h("p", "Waiting for the first deal."),
        h("p", { role: "status" }, comment),
      );
    },
  };
}
