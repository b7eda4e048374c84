/** The routes. A new page is a file in `pages`, a line here, and a word in `PAGES` in the protocol's links.py. */

import { App } from "./app.js";
import { events } from "./pages/events.js";
import { checkIn, daily, event, ownClock, pastRound, race } from "./pages/followed.js";
import { home } from "./pages/home.js";
import { invite, watchRoute } from "./pages/invite.js";
import { fetched } from "./pages/later.js";
import { quickMatch } from "./pages/race.js";
import { setup } from "./pages/setup.js";
import { notFound } from "./pages/trouble.js";
import { anyone, named } from "./pages/welcome.js";
import { asRefusal } from "./protocol/errors.js";
import { readingsOf } from "./protocol/links.js";

/** @import {Opener} from "./app.js" */

/** For a page that no race needs. @param {() => Promise<{open: Opener}>} load @returns {Opener} */
const later =
  (load) =>
  async (app, ...groups) =>
    (await fetched(app, load())).open(app, ...groups);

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
  [/^\/quick\/([^/]+)\/?(.*)$/, named(quickMatch)],
  [/^\/race\/(.+)$/, named(race)],
  [/^\/watch\/(.+)$/, watchRoute],
  [/^\/event\/(.+)$/, named(event)],
  [/^\/enter\/(.+)$/, named(checkIn)],
  [/^\/wall\/(.+)$/, anyone(later(() => import("./pages/event/wall.js")))],
  [/^\/events$/, named(events)],
  [/^\/season\/(.+)$/, anyone(byName(later(() => import("./pages/season.js"))))],
  [/^\/window\/(.+)$/, named(ownClock)],
  [/^\/round\/(.+)$/, named(pastRound)],
  [/^\/daily\/?(.*)$/, named(daily)],
  [/^\/devices$/, named(later(() => import("./pages/devices.js")))],
  [/^\/ask-in$/, later(() => import("./pages/ask-in.js"))],
  [/^\/let-in$/, named(later(() => import("./pages/let-in.js")))],
  [/^\/reminders$/, named(later(() => import("./pages/reminders.js")))],
  [/^\/installed\/(.+)$/, later(() => import("./pages/installed.js"))],
  [/^\/organise$/, named(later(() => import("./pages/organise.js")))],
  [/^\/organise\/members$/, named(later(() => import("./pages/organise/members.js")))],
  [/^\/organise\/event$/, named(later(() => import("./pages/organise/new-event.js")))],
  [/^\/replay\/(.+)$/, anyone(later(() => import("./pages/replay.js")))],
  [/^\/profile\/(.+)$/, anyone(byName(later(() => import("./pages/profile.js"))))],
  [/^\/leaderboard\/?(.*)$/, anyone(later(() => import("./pages/leaderboard.js")))],
  [/^\//, notFound],
  [/^(.*)$/s, invite],
]).route();
