/** An event on a wall: standings that turn their own pages, the clock, and a code to scan. It shows no card. */

import { namedTable } from "../../client/named-table.js";
import { spoken } from "../../client/words.js";
import { h, ticking } from "../../parts/dom.js";
import { heading } from "../../parts/frame.js";
import { inviteLink, qrCode } from "../../parts/share.js";
import { drawTable } from "../../parts/table.js";
import { keepAwake } from "../../parts/wake.js";
import { eventClock, eventDetail } from "./words.js";

/** @import {App, Page} from "../../app.js" */

const ROWS = 12;
const PAGE_LASTS = 10_000;

/** @param {App} app @param {Uint8Array | null} join the players' code, if the wall was opened with it @returns {Page} */
export function wall(app, join) {
  const { client } = app;
  const { state } = client;
  const sleep = keepAwake();
  const table = namedTable(client);
  const [title] = /** @type {Wire.EventView} */ (state.latest.event).tables;
  let turned = 0;
  return {
    unattended: true,
    followsRace: true,
    start: () => app.every(PAGE_LASTS, () => turned++),
    update: () => table.want(title),
    close() {
      sleep();
      client.leave();
    },
    view() {
      const view = /** @type {Wire.EventView} */ (state.latest.event);
      const standings = table.get(title);
      const pages = Math.ceil((standings?.rows.length || 1) / ROWS);
      const page = turned % pages;
      const entry = view.phase === "over" ? null : (join ?? (view.join.length ? view.join : null));
      const link = inviteLink(app, entry ?? view.watch);
      const call = entry ? "Scan to play" : "Scan to follow";
      return h(
        "main.wall",
        h(
          "header",
          heading(view.name, eventDetail(view)),
          ticking(() => eventClock(view, client.now())),
        ),
        h(
          "section",
          drawTable(
            standings && { ...standings, rows: standings.rows.slice(page * ROWS).slice(0, ROWS), note: "" },
          ),
          pages > 1 && h("p.faint", `Page ${page + 1} of ${pages}`),
        ),
        h("aside.stack", qrCode(app, link), h("h2", call), h("small", link)),
        h("p.news", { role: "status" }, spoken(view.headline)),
      );
    },
  };
}
