/** Choosing the terms of a new race or a practice game. */

import { recall, remember } from "../client/storage.js";
import { capital, counted, spellTime } from "../client/words.js";
import { h, submitted } from "../parts/dom.js";
import { heading } from "../parts/frame.js";
import { checkbox, field, fold, list, once, panel, select, selectGame } from "../parts/widgets.js";
import { randomBytes } from "../protocol/bytes.js";
import { MOST_CHALLENGED } from "../protocol/generated.js";
import { openRace } from "./race/opening.js";

/** @import {App, Page} from "../app.js" */
/** @import {IconName} from "../parts/icons.js" */

/** @type {Record<string, {title: string, detail: string, picture: IconName, verb: string}>} */
export const WAYS = {
  friend: { title: "Race a friend", detail: "Send them a link", picture: "friends", verb: "Open the race" },
  challenge: {
    title: "Challenge",
    detail: "Each plays when they like",
    picture: "mail",
    verb: "Open the challenge",
  },
  bot: { title: "Race a bot", detail: "Starts at once", picture: "bot", verb: "Start" },
  quick: { title: "Quick match", detail: "A rated duel", picture: "bolt", verb: "Find a rival" },
  practice: { title: "Practise", detail: "Hints, and no clock", picture: "cards", verb: "Deal" },
};

const LIMITS = [3, 5, 10, 15, 20, 30, 60].map((minutes) => [minutes * 60_000, spellTime(minutes * 60_000)]);
const USUAL_LIMIT = 15 * 60_000;
const SEATS = Array.from({ length: 15 }, (_, index) => [index + 2, index + 2]);
const RIVALS = Array.from({ length: MOST_CHALLENGED }, (_, index) => [
  index + 2,
  counted(index + 1, "friend"),
]);
const HOUR = 3_600_000;
const SPANS = [1, 6, 24, 72, 168, 336, 744].map((hours) => [hours * HOUR, spellTime(hours * HOUR)]);
const USUAL_SPAN = 168 * HOUR;
const MATCHES = [[1, "One game"], ...[3, 5, 7, 9].map((games) => [games, `Best of ${games}`])];
const WATCHING = Object.entries({ live: "Live", fair: "Only cards that all have seen", after: "Afterwards" });

/** @param {App} app @param {string} kind @returns {Promise<Page>} */
export async function setup(app, kind) {
  const { games, bot_levels } = await app.client.ask({ type: "list_games" }, "games");
  /** @type {Record<string, string | undefined>} */
  const last = recall(`setup:${kind}`, {});
  const races = kind === "friend" || kind === "bot";
  const levels = bot_levels.map((level) => [level, capital(level)]);
  let game = games.find(({ name }) => name === last.game) ?? games[0];

  const start = once((/** @type {Record<string, string>} */ fields) => {
    remember(`setup:${kind}`, fields);
    if (kind === "quick") return app.go(`/quick/${fields.game}`, { replace: true });
    const options = optionsFrom(kind, fields);
    if (kind !== "challenge") return openRace(app, options, { replace: true });
    return openChallenge(app, { options, within: Number(fields.within) }, { replace: true });
  });
  /** @param {string} label @param {string} name @param {(string | number)[][]} options */
  function choice(label, name, options, usual = options[0][0]) {
    const remembered = options.find(([value]) => String(value) === last[name]);
    return select(label, options, remembered?.[0] ?? usual, undefined, name);
  }
  /** @param {string} name */
  function chooseGame(name) {
    game = games.find((it) => it.name === name) ?? game;
  }

  // These are out of sight, so they start afresh for each game.
  const more = () =>
    fold(
      "More options",
      field("Deal number, if not a random one", h("input", { name: "deal", inputmode: "numeric" })),
      races && select("Spectators see the boards", WATCHING, "live", undefined, "watch"),
      races && checkbox("List it, for anyone here to watch", { name: "public" }),
      checkbox("Cards may come back from home", { name: "take_back" }),
      checkbox("Show only the top of the waste", { name: "top" }),
    );
  return {
    followsRace: true,
    view: () => [
      heading(WAYS[kind].title),
      h(
        ".pair",
        h(
          "form.panel",
          { onsubmit: submitted(start) },
          selectGame(games, game.name, chooseGame),
          h(
            ".fields",
            kind === "bot" && choice("Bot", "bot", levels),
            kind === "friend" && choice("Players", "players", SEATS),
            kind === "challenge" && choice("For", "players", RIVALS),
            kind === "challenge" && choice("Open for", "within", SPANS, USUAL_SPAN),
            (races || kind === "challenge") && choice("Time limit", "limit", LIMITS, USUAL_LIMIT),
            races && choice("Match", "best_of", MATCHES),
          ),
          kind !== "quick" &&
            game.solver &&
            checkbox("A deal that is proven winnable", { name: "winnable", checked: true }),
          kind !== "quick" && more(),
          h("button.button.primary", WAYS[kind].verb),
        ),
        panel(`How ${game.title} is played`, list(game.rules)),
      ),
    ],
  };
}

/** @param {App} app @param {Partial<Wire.OpenChallenge>} terms @param {{replace?: boolean}} [how] */
export async function openChallenge(app, terms, how) {
  const opened = await app.send({ ...terms, type: "open_challenge", key: randomBytes(16) });
  if (opened) app.go(`/window/${app.client.state.window?.window}`, how);
}

/** @param {string} kind @param {Record<string, string>} fields @returns {Partial<Wire.Options>} */
const optionsFrom = (kind, fields) => ({
  game: fields.game,
  players: kind === "practice" ? 1 : Number(fields.players ?? 2),
  limit: Number(fields.limit ?? USUAL_LIMIT),
  best_of: Number(fields.best_of ?? 1),
  bots: fields.bot ? [fields.bot] : [],
  deal: fields.deal.trim(),
  watch: /** @type {Wire.Options["watch"]} */ (fields.watch ?? null),
  prefer_winnable: "winnable" in fields,
  public: "public" in fields,
  take_back: "take_back" in fields,
  waste: "top" in fields ? "top" : "all",
});
