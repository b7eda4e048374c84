/** A season's table: each player's points in its events, or in their best few. */

import { counted, day, dotted } from "../client/words.js";
import { h } from "../parts/dom.js";
import { resultButtons } from "../parts/exports.js";
import { heading } from "../parts/frame.js";
import { drawTable } from "../parts/table.js";
import { actions, entry, entryList, panel, select } from "../parts/widgets.js";

/** @import {App, Page} from "../app.js" */

/** @param {App} app @param {string} name @returns {Promise<Page>} */
export async function open(app, name) {
  const { client } = app;
  let found = await client.ask({ type: "get_season", season: name }, "season");
  /** @param {string} best */
  async function count(best) {
    found = (await app.send({ type: "get_season", season: name, best: Number(best) }, "season")) ?? found;
  }
  return {
    view() {
      const { events, table, best } = found;
      const choices = events.map((_, number) => [
        number,
        number ? `Each player's best ${number}` : "Every event",
      ]);
      return [
        h(".hero.verdict", heading(found.season, `A season of ${counted(events.length, "event")}`)),
        panel(
          "",
          events.length > 1 && select("Points from", choices, best, count),
          drawTable(table, client.welcome?.name),
        ),
        events.length > 0 && actions(resultButtons(app, { season: found.season, best })),
        entryList("Its events", events.map(eventEntry)),
      ];
    },
  };
}

/** @param {Wire.SeasonEvent} it */
const eventEntry = (it) =>
  entry(`#/event/${it.event}`, it.name, dotted(day(it.date), !it.final && "under way"), "Open");
