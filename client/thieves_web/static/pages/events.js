/** The club's events: what is coming, what has been, and the seasons. */

import { counted, day, dotted, moment, sentence } from "../client/words.js";
import { h } from "../parts/dom.js";
import { heading } from "../parts/frame.js";
import { actions, button, entry, entryList, linkButton, panel, primary } from "../parts/widgets.js";
import { FORMATS } from "../protocol/generated.js";
import { repeatWords } from "./event/words.js";

/** @import {App, Page} from "../app.js" */

const PAST_A_PAGE = 50;
const NOTHING = "Nothing is planned.";

/** @param {App} app @returns {Page} */
export function events(app) {
  const { client } = app;
  /** The pages after the first, which alone is kept up to date. @type {Wire.Events[]} */
  const older = [];
  async function fetchOlder() {
    const at = older.length;
    older[at] = await client.ask({ type: "list_events", skip: (at + 1) * PAST_A_PAGE }, "events");
  }
  /** @type {string[]} */
  let seasons = [];
  return {
    async start() {
      // A guest is refused them.
      seasons = (await client.ask({ type: "list_seasons" }, "seasons").catch(() => null))?.seasons ?? [];
    },
    lists: ["events"],
    view() {
      const pages = app.lists.events ? [app.lists.events, ...older] : [];
      // A later page may repeat those that are not over.
      const all = pages.flatMap((page) => page.events);
      const known = all.filter((it) => it === all.find(({ event }) => event === it.event));
      /** @param {boolean} over */
      const rows = (over) =>
        known.filter((it) => (it.phase === "over") === over).map((it) => eventEntry(app, it));
      const [coming, past] = [rows(false), rows(true)];
      const tables = seasons.map((name) => entry(`#/season/${encodeURIComponent(name)}`, name, "", "Table"));
      return [
        heading("Events"),
        actions(
          app.mayPlay && linkButton("New event", "#/organise/event"),
          linkButton("Reminders", "#/reminders"),
        ),
        panel(
          "Coming up",
          coming.length ? h("ul.entries", coming) : h("p.empty", pages.length ? NOTHING : "One moment…"),
        ),
        entryList("Seasons", tables),
        entryList("Past events", past),
        pages.at(-1)?.more && button("Older events", () => app.attempt(fetchOlder())),
      ];
    },
  };
}

/** One that I may enter has a button that checks me in. @param {App} app @param {Wire.EventListing} it */
export function eventEntry(app, it) {
  const start = it.starts_at > 0 && dotted(moment(it.starts_at), repeatWords(it.every));
  const stage = it.phase === "over" ? day(it.starts_at || it.date) : it.round_title || start || "Check-in";
  const facts = dotted(
    it.rehearsal && "Rehearsal",
    stage,
    FORMATS[it.format],
    counted(it.entrants, "player"),
    it.season,
    it.checked_in && it.phase !== "over" && "you are checked in",
  );
  const [href, detail] = [`#/event/${it.event}`, it.notice ? `${facts}. ${sentence(it.notice)}` : facts];
  if (!it.may_enter || it.checked_in || it.rehearsal) return entry(href, it.name, detail, "Open");
  return h(
    "li.entry",
    h("span", h("a", { href }, h("strong", it.name)), h("small", detail)),
    primary("Check in", () => app.go(`/enter/${it.event}`)),
  );
}
