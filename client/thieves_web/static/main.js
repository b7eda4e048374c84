/** The routes. A new page is a file in `pages`, and a line here. */

import { App } from "./app.js";
import { devices } from "./pages/devices.js";
import { events } from "./pages/events.js";
import { checkIn, daily, event, ownClock, race } from "./pages/followed.js";
import { home } from "./pages/home.js";
import { invite, watch } from "./pages/invite.js";
import { leaderboard } from "./pages/leaderboard.js";
import { profile } from "./pages/profile.js";
import { quickMatch } from "./pages/race.js";
import { replay } from "./pages/replay.js";
import { season } from "./pages/season.js";
import { setup } from "./pages/setup.js";
import { notFound } from "./pages/trouble.js";
import { anyone, named } from "./pages/welcome.js";

new App([
  [/^\/?$/, named(home)],
  [/^\/new\/(bot|friend|challenge|quick|practice)$/, named(setup)],
  [/^\/quick\/(.+)$/, named(quickMatch)],
  [/^\/race\/(.+)$/, named(race)],
  [/^\/watch\/(.+)$/, named(watch)],
  [/^\/event\/(.+)$/, named(event)],
  [/^\/enter\/(.+)$/, named(checkIn)],
  [/^\/events$/, named(events)],
  [/^\/season\/(.+)$/, anyone(season)],
  [/^\/window\/(.+)$/, named(ownClock)],
  [/^\/daily\/?(.*)$/, named(daily)],
  [/^\/devices$/, named(devices)],
  [/^\/replay\/(.+)$/, anyone(replay)],
  [/^\/profile\/(.+)$/, anyone(profile)],
  [/^\/leaderboard$/, anyone(leaderboard)],
  [/^\//, notFound],
  [/^(.*)$/s, invite],
]).route();
