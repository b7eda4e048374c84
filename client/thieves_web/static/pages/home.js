/** The home page: what I can go back to, what I can start, and what I can watch. */

import { capital, dotted, moment, spoken } from "../client/words.js";
import { h } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { actions, entry, entryList, linkButton } from "../parts/widgets.js";
import { eventEntry } from "./events.js";
import { featuredRace } from "./featured.js";
import { fetched } from "./later.js";
import { waitingList, whoIsHere } from "./people.js";
import { WAYS } from "./setup.js";
import { hero, storageWord } from "./welcome.js";

/** @import {App, Page} from "../app.js" */
/** @import {Child} from "../parts/dom.js" */

const EVENTS_SHOWN = 4;

/** @param {App} app @returns {Page} */
export function home(app) {
  const { client } = app;
  const me = () => /** @type {Wire.Welcome} */ (client.welcome);
  const { role, club } = me();
  /** @type {() => Child} */
  let guide = () => null;
  const featured = featuredRace(app);
  return {
    async start() {
      if (role !== "organiser") return;
      guide =
        (await app.attempt(fetched(app, import("./organise/guide.js")).then((it) => it.guide(app)))) ?? guide;
    },
    lists:
      role === "guest"
        ? ["mine", "events", "turns"]
        : ["mine", "events", "turns", "live", "people", "featured"],
    view() {
      const { mine: resumable, live: watchable, events: held, turns: due, people } = app.lists;
      const turns = due?.turns ?? [];
      const coming = held?.events.filter((it) => it.phase !== "over") ?? [];
      // Leagues, and events that nobody finished, must not crowd out tonight's.
      const dated = coming.filter((it) => it.starts_at && !it.round);
      const first = [coming.filter((it) => !dated.includes(it)), dated].flatMap((it) =>
        it.slice(0, EVENTS_SHOWN),
      );
      const others = watchable?.races.filter(({ race }) => !resumable?.races.some((it) => it.race === race));
      return [
        hero(
          ["Hello, ", h("bdi", me().name)],
          app.mayPlay
            ? club || "The same deal, the same clock. Most cards home wins."
            : "You are a guest here.",
        ),
        role === "organiser" && actions(linkButton("Organise", "#/organise", { class: "primary" })),
        guide(),
        entryList("Your turn", turns.filter((it) => it.wants_me).map(turnEntry), due?.more),
        entryList(
          "Carry on",
          resumable?.races.map((it) => raceEntry(it, "race", "Resume")),
          resumable?.more,
        ),
        waitingList(app, people),
        entryList(
          "Events",
          coming.filter((it) => first.includes(it)).map((it) => eventEntry(app, it)),
          coming.length > first.length,
        ),
        app.mayPlay &&
          h(
            "nav.ways",
            { "aria-label": "Play" },
            Object.entries(WAYS).map(([kind, it]) => way(`#/new/${kind}`, it)),
            dailyWay(due),
          ),
        people && due && whoIsHere(app, people, due.hidden),
        entryList("Waiting for others", turns.filter((it) => !it.wants_me).map(turnEntry)),
        app.lists.featured?.race && featured(app.lists.featured, client),
        entryList(
          "Being played now",
          others?.map((it) => raceEntry(it, "watch", "Watch")),
          watchable?.more,
        ),
        actions(
          linkButton("My games", `#/profile/${encodeURIComponent(me().name)}`),
          linkButton("Events and seasons", "#/events"),
          role !== "guest" && linkButton("Leaderboard", "#/leaderboard"),
          app.mayPlay && role !== "organiser" && linkButton("Hold an event", "#/organise/event"),
          linkButton("Reminders", "#/reminders"),
          linkButton("My devices", "#/devices"),
        ),
        storageWord(),
      ];
    },
  };
}

/** @param {string} href @param {Omit<(typeof WAYS)[string], "verb">} way */
const way = (href, { title, detail, picture }) =>
  h("a.way", { href }, icon(picture), h("strong", title), h("small", detail));

/** @param {Wire.Turns | null | undefined} due */
function dailyWay(due) {
  const detail = capital(due?.daily_words || "one deal for all");
  return way("#/daily", { title: "Daily race", detail, picture: "calendar" });
}

/** @param {Wire.TurnListing} it */
function turnEntry(it) {
  if (it.phase === "over") {
    const href = `#/${it.event ? "round" : "window"}/${it.window}`;
    return entry(href, it.title, dotted(it.game, capital(it.words.text)), "See");
  }
  const href = it.event ? `#/event/${it.event}` : `#/window/${it.window}`;
  const words = it.wants_me ? capital(spoken(it.words)) : `Closes ${moment(it.closes_at)}`;
  const verb = { waiting: "Play", playing: "Resume", played: "Open", absent: "Open" }[it.turn];
  return entry(href, it.title, dotted(it.rival && `Against ${it.rival}`, it.game, words), verb);
}

/** @param {Wire.Listing} it @param {string} route @param {string} verb */
const raceEntry = (it, route, verb) =>
  entry(`#/${route}/${it.race}`, dotted(it.title, it.game), it.practice ? capital(it.words) : it.words, verb);
