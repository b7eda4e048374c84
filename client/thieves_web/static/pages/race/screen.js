/** Which stage of a race is on the screen: the queue, the waiting room, the game, watching or the result. */

import { sentence } from "../../client/words.js";
import { openChat, passOn, toggleMute } from "../../parts/chat.js";
import { keyOf } from "../../parts/keyboard.js";
import { keepAwake } from "../../parts/wake.js";
import { game } from "./game.js";
import { interlude } from "./interlude.js";
import { queue } from "./queue.js";
import { betweenGames, played, result } from "./result.js";
import { room } from "./room.js";
import { watching } from "./watching.js";

/** @import {App, Page} from "../../app.js" */
/** @import {Played} from "./result.js" */
/** @import {State} from "../../client/state.js" */

const NEWS_LASTS = 20_000;

/**
 * What the stages share.
 * @typedef {object} Visit
 * @property {() => void} back
 * @property {boolean} showsBoards rather than the result
 * @property {"grid" | "leader" | "chart" | number | null} mode how I watch, once I have chosen; a seat is its board
 * @property {Played | null} lastGame of a match that goes on
 */

/** @param {State} state @param {Visit} visit @returns {(app: App, visit: Visit) => Page} */
function stageFor({ race, result: ended, me, board, boards }, visit) {
  if (!race) return queue;
  if (race.phase === "waiting") return visit.lastGame && race.game_number > 1 ? betweenGames : room;
  if (race.phase === "paused" && race.you === null && boards.size) return watching;
  if (race.phase !== "racing" && race.phase !== "over") return interlude;
  // An attempt's result is its window's table.
  if (ended && !visit.showsBoards && !race.window) return result;
  if (race.you === null || race.phase === "over" || (me && me.status !== "racing")) {
    return boards.size || race.you === null ? watching : interlude;
  }
  return board?.columns.length ? game : interlude;
}

/** @param {App} app @param {() => void} back */
export function raceScreen(app, back) {
  const { state } = app.client;
  /** @type {Visit} */
  const visit = { back, showsBoards: false, mode: null, lastGame: null };
  /** @type {{kind?: unknown, race?: string, page: Page}} */
  let shown = { page: { view: () => null } };

  let told = "";
  const letSleep = keepAwake();

  function update() {
    const race = state.race?.race;
    if (race !== shown.race) {
      visit.showsBoards = false;
      if (typeof visit.mode === "number") visit.mode = null;
    }
    const kind = stageFor(state, visit);
    if (kind !== shown.kind || race !== shown.race) {
      shown = { kind, race, page: kind(app, visit) };
      // A question belongs to the stage that is over, and must not hide this one.
      if (kind === game || kind === result) app.dismiss();
      scrollTo(0, 0);
      shown.page.start?.();
    }
    shown.page.update?.();
    const news = state.race?.phase === "racing" ? state.race.note : "";
    if (news && news !== told) app.tell(sentence(news), { lasts: NEWS_LASTS });
    told = news;
  }

  return {
    update,
    followsRace: true,
    showsAlerts: () => shown.page.showsAlerts?.() ?? false,
    view: () => shown.page.view(),
    close() {
      letSleep();
      // Nobody should be dealt into a rematch while they are on another page.
      if (state.race?.rematch.code === "withdraw") app.send({ type: "rematch", answer: "no" });
    },
    /** @param {Wire.Reply | null} reply */
    hear(reply) {
      if (reply?.type === "result") visit.lastGame = reply.more ? played(state) : null;
      if (reply?.type === "chat" && state.link === "ok") passOn(app, reply);
      shown.page.hear?.(reply);
    },
    /** @param {KeyboardEvent} event */
    key(event) {
      if (shown.page.key?.(event)) return true;
      if (keyOf(event) === "t" && state.race) openChat(app);
      else if (keyOf(event) === "M") app.tell(toggleMute() ? "Chat is muted." : "Chat is shown.");
      else return false;
      return true;
    },
  };
}
