/** A season's table: each player's points in its events, or in their best few. */

import { counted, day } from "../client/words.js";
import { h } from "../parts/dom.js";
import { frame, heading } from "../parts/frame.js";
import { entry, panel, profileLink, select, table } from "../parts/widgets.js";

/** @import {App, Page} from "../app.js" */

/** @param {App} app @param {string} name @returns {Promise<Page>} */
export async function season(app, name) {
  const { client } = app;
  /** @param {number} best */
  const fetch = (best) => client.ask({ type: "get_season", season: name, best }, "season");
  let found = await fetch(0);
  /** @param {string} best */
  async function count(best) {
    found = (await app.attempt(fetch(Number(best)))) ?? found;
  }
  return {
    view() {
      const { events, rows, best } = found;
      const choices = events.map((_, number) => [
        number,
        number ? `Each player's best ${number}` : "Every event",
      ]);
      return frame(
        app,
        h(".hero.verdict", heading(found.season, `A season of ${counted(events.length, "event")}`)),
        panel(
          "",
          events.length > 1 && select("Points from", choices, best, count),
          table(
            "Season",
            ["Place", "Player", "#Points", ...events.map((_, index) => `#E${index + 1}`)],
            rows.map((it) => [
              it.place,
              profileLink(it.name),
              h("b", it.points),
              ...it.each.map((points) => points ?? "–"),
            ]),
            "No round of this season has been played yet.",
            rows.findIndex((it) => it.name === client.welcome?.name),
          ),
        ),
        events.length > 0 &&
          panel(
            "Its events",
            h(
              "ul.entries",
              events.map((it, index) =>
                entry(
                  `#/event/${it.event}`,
                  `E${index + 1} · ${it.name}`,
                  day(it.date) + (it.final ? "" : " · under way"),
                  "Open",
                ),
              ),
            ),
          ),
      );
    },
  };
}
