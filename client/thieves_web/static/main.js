/** The routes. A new page is a file in `pages`, a line here, and a word in `PAGES` in the protocol's links.py. */

import { App } from "./app.js";
import { events } from "./pages/events.js";
import { checkIn, daily, event, ownClock, pastRound, race } from "./pages/followed.js";
import { home } from "./pages/home.js";
import { invite, watch } from "./pages/invite.js";
import { quickMatch } from "./pages/race.js";
import { setup } from "./pages/setup.js";
import { notFound } from "./pages/trouble.js";
import { anyone, named } from "./pages/welcome.js";
import { asRefusal, Refusal } from "./protocol/errors.js";
import { readingsOf } from "./protocol/links.js";

/** @import {Opener} from "./app.js" */

/** For a page that no race needs: it is fetched when it is first opened. @param {() => Promise<Opener>} load @returns {Opener} */
const later =
  (load) =>
  async (app, ...groups) => {
    const open = await load().catch(() => null);
    if (open) return open(app, ...groups);
    // An upgrade may have taken the file away, and a browser never asks twice for a module that failed.
    app.outdated = true;
    throw new Refusal("unloaded", "part of this page could not be fetched");
  };

/** For a page whose route ends in a name, which may or may not own the punctuation after it.
 * @param {Opener} open @returns {Opener} */
const byName = (open) => async (app, text) => {
  let refusal;
  for (const name of readingsOf(text)) {
    try {
      return await open(app, name);
    } catch (error) {
      refusal = asRefusal(error);
      if (refusal.code !== "unknown" && refusal.code !== "bad-input") break;
    }
  }
  throw refusal;
};

new App([
  [/^\/$/, named(home)],
  [/^\/new\/(bot|friend|challenge|quick|practice)$/, named(setup)],
  [/^\/quick\/(.+)$/, named(quickMatch)],
  [/^\/race\/(.+)$/, named(race)],
  [/^\/watch\/(.+)$/, named(watch)],
  [/^\/event\/(.+)$/, named(event)],
  [/^\/enter\/(.+)$/, named(checkIn)],
  [/^\/events$/, named(events)],
  [/^\/season\/(.+)$/, anyone(byName(later(async () => (await import("./pages/season.js")).season)))],
  [/^\/window\/(.+)$/, named(ownClock)],
  [/^\/round\/(.+)$/, named(pastRound)],
  [/^\/daily\/?(.*)$/, named(daily)],
  [/^\/devices$/, named(later(async () => (await import("./pages/devices.js")).devices))],
  [/^\/replay\/(.+)$/, anyone(later(async () => (await import("./pages/replay.js")).replay))],
  [/^\/profile\/(.+)$/, anyone(byName(later(async () => (await import("./pages/profile.js")).profile)))],
  [/^\/leaderboard$/, anyone(later(async () => (await import("./pages/leaderboard.js")).leaderboard))],
  [/^\//, notFound],
  [/^(.*)$/s, invite],
]).route();
