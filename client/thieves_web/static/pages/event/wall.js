/** An event on a wall. It draws the server's pages in turn, and needs nobody at its keyboard. */

import { namedTable } from "../../client/named-table.js";
import { sentence, spoken } from "../../client/words.js";
import { h, ticking } from "../../parts/dom.js";
import { heading } from "../../parts/frame.js";
import { inviteLink, qrCode } from "../../parts/share.js";
import { drawCell, drawTable } from "../../parts/table.js";
import { keepAwake } from "../../parts/wake.js";
import { list, person } from "../../parts/widgets.js";
import { WALL, WALL_PAGE_SECONDS } from "../../protocol/generated.js";
import { eventClock, eventDetail } from "./words.js";

/** @import {App, Page} from "../../app.js" */

const [FEW_ROWS, NAMES_IN_ONE_COLUMN] = [3, 6];

/** The wall of an event that I need no invite for. @param {App} app @param {string} id */
export async function open(app, id) {
  await app.client.ask({ type: "follow_event", event: id });
  return wall(app);
}

/** @param {App} app @returns {Page} */
export function wall(app) {
  const { client } = app;
  const { state } = client;
  const sleep = keepAwake();
  const table = namedTable(client);
  const current = () => /** @type {Wire.EventView} */ (state.latest.event);
  const shown = () => (state.latest.wall?.event === current().event ? state.latest.wall : null);
  let [scene, turned, tried] = ["", 0, ""];
  let keepPage = () => {};

  /** @param {number} to */
  function turn(to) {
    turned = to;
    keepPage();
    keepPage = app.after(WALL_PAGE_SECONDS * 1000, () => turn(turned + 1));
  }

  /** A wall that may not follow the next event stays as it is. @param {string} next */
  function moveOn(next) {
    tried = next;
    client.patiently({ type: "follow_event", event: next }).then(
      () => app.rename(`/wall/${next}`),
      () => {},
    );
  }

  return {
    unattended: true,
    showsAlerts: () => true,
    update() {
      table.want(WALL);
      const now = shown();
      if (now && now.scene !== scene) {
        scene = now.scene;
        turn(0);
      }
      if (now?.next_event && now.next_event !== tried) moveOn(now.next_event);
    },
    close() {
      sleep();
      client.leave();
    },
    view() {
      const [view, now, { alert }] = [current(), shown(), app];
      const page = now?.pages[turned % now.pages.length];
      const link = now?.code.length && inviteLink(app, now.code);
      return h(
        "main.wall",
        { "data-phase": view.phase },
        h(
          "header",
          heading(view.name, eventDetail(view)),
          ticking(() => eventClock(view, client.now())),
        ),
        h("section", { "data-kind": page?.kind }, page && [h("h2", page.table.title), drawPage(page)]),
        link ? h("aside", qrCode(app, link), h("h2", now.call), h("small", link)) : null,
        h(
          "p.news",
          { role: "status", class: alert && "warning" },
          alert?.text ?? (now?.comment || spoken(view.headline)),
          now?.remark && h("small", sentence(now.remark)),
        ),
      );
    },
  };
}

/** Letters that fill an area shrink with the root of their number. @param {string} text */
const rootOf = (text) => Math.sqrt(text.length);

/** The sheet sizes the letters by the rows that must fit. @param {Wire.WallPage} page */
function drawPage({ kind, table }) {
  const { rows, empty, bracket } = table;
  if (kind === "words" || !(rows.length || bracket.length))
    return h("p.words", { style: { "--root": rootOf(empty) } }, person(empty));
  if (kind === "podium") {
    const steps = rows.map(({ cells: [place, ...names] }) =>
      h(
        "li",
        {
          "data-place": place.value,
          style: { "--rows": names.length, "--root": rootOf(names.map((it) => it.text).join("")) },
        },
        names.map((it) => h("p", drawCell(it))),
        h(".step", drawCell(place)),
      ),
    );
    return h("ol.podium", steps);
  }
  if (kind !== "names")
    return h(
      ".fitted",
      { class: rows.length <= FEW_ROWS && "few", style: { "--rows": rows.length } },
      drawTable(table),
    );
  const style = { "--rows": Math.ceil(rows.length / (rows.length > NAMES_IN_ONE_COLUMN ? 2 : 1)) };
  const names = rows.map((row) => person(row.cells[0].text));
  return list(names, "ul.fitted.arrivals", { style });
}
