/** The front page's race, which the server chooses: a live one, or else a recent one played again. */

import { dotted } from "../client/words.js";
import { h } from "../parts/dom.js";
import { Grid } from "../parts/grid.js";
import { raceClock, scores } from "../parts/scores.js";
import { linkButton } from "../parts/widgets.js";

/** @import {App} from "../app.js" */

/** Returns what draws it. @param {App} app */
export function featuredRace(app) {
  const grid = new Grid(() => app.redraw());
  /** @param {Wire.Featured | null | undefined} featured @param {{now(): number}} clock */
  return (featured, clock) => {
    if (!featured?.race) return featured?.words && h("p.empty", featured.words);
    const { race, replay, players, boards, words } = featured;
    const live = !replay && race.phase !== "over";
    const route = `/${replay ? "replay" : "watch"}/${race.race}`;
    const groups = boards.flatMap((board) =>
      players
        .filter((racer) => racer.seat === board.seat)
        .map((racer) => ({ title: "", tiles: [{ racer, board, choose: () => app.go(route) }] })),
    );
    return h(
      "section.panel.featured",
      h(
        "header",
        h("span.badge", { class: live && "good" }, replay ? "Replay" : live ? "Live" : "Finished"),
        h("h2", dotted(race.title, race.game.title)),
        live && raceClock(race, clock),
      ),
      h("p", words),
      scores(players, null),
      grid.show(race.game, groups),
      linkButton(replay ? "Step through this race" : "Watch this race", `#${route}`),
    );
  };
}
