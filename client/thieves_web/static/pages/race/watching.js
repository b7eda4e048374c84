/** Watching a race: as a spectator, or as a racer whose game has ended. */

import { elapsed } from "../../client/timeline.js";
import { counted, dotted } from "../../client/words.js";
import { chart } from "../../parts/chart.js";
import { chatTool } from "../../parts/chat.js";
import { h, ticking } from "../../parts/dom.js";
import { bar } from "../../parts/frame.js";
import { Grid } from "../../parts/grid.js";
import { keyOf } from "../../parts/keyboard.js";
import { raceClock, scores } from "../../parts/scores.js";
import { primary, tool } from "../../parts/widgets.js";

/** @import {App, Page} from "../../app.js" */
/** @import {Visit} from "./screen.js" */

// With more seats than this, only the boards on the screen are asked for.
const ALL_BOARDS = 16;

/** @param {App} app @param {Visit} visit @returns {Page} */
export function watching(app, visit) {
  const { client } = app;
  const { state } = client;
  const grid = new Grid(() => app.redraw());
  /** A seat shows that one board large. @type {"grid" | "leader" | "chart" | number} */
  let mode = "grid";
  let turned = 0;
  let focus = "";
  /** @param {typeof mode} next */
  const show = (next) => () => {
    mode = next;
  };
  const bySeat = () =>
    [...state.racers].sort((one, other) => one.table - other.table || one.seat - other.seat);

  /** The best of those still playing, for as long as anyone is. */
  function leader() {
    const racing = state.racers.filter((racer) => racer.status === "racing");
    return [...(racing.length ? racing : state.racers)].sort((one, other) => other.home - one.home)[0];
  }

  /** The racers on the screen, as a list for each table. They keep their places when the lead changes. */
  function tables() {
    if (mode !== "grid") {
      const chosen = bySeat().find((racer) => racer.seat === mode) ?? leader();
      return chosen ? [[chosen]] : [];
    }
    const [all, most] = [bySeat(), grid.capacity];
    const pages = Math.ceil(all.length / most);
    const first = (((turned % pages) + pages) % pages) * most;
    const shown = all.slice(first, first + most);
    if (all.every((racer) => racer.table === all[0].table)) return shown.map((racer) => [racer]);
    return [...new Set(shown.map((racer) => racer.table))].map((table) =>
      shown.filter((it) => it.table === table),
    );
  }

  /** @param {number} by */
  function step(by) {
    const seats = bySeat().map((racer) => racer.seat);
    if (mode === "grid" && seats.length > grid.capacity) turned += by;
    else
      mode =
        seats.at((seats.indexOf(tables()[0]?.[0].seat) + (mode === "grid" ? 0 : by)) % seats.length) ?? mode;
  }

  /** @param {Wire.RaceView} race */
  function boards(race) {
    const manyTables = state.racers.some((racer) => racer.table > 0);
    return grid.show(
      race.game,
      tables().map((racers) => ({
        title: manyTables ? `Table ${racers[0].table + 1}` : "",
        tiles: racers.map((racer) => ({
          racer,
          board: state.boards.get(racer.seat),
          choose: show(mode === "grid" ? racer.seat : "grid"),
        })),
      })),
    );
  }

  /** @param {Wire.RaceView} race */
  function status(race) {
    const { me, comment } = state;
    const waits =
      me && race.phase === "racing" && `Your game has ended with ${counted(me.home, "card")} home.`;
    const part = mode === "grid" && state.racers.length > grid.capacity && "Next shows more boards.";
    return waits || comment || part;
  }

  const back = () =>
    state.result && !state.race?.window ? Object.assign(visit, { showsBoards: false }) : visit.back();
  /** @type {Record<string, (() => unknown) | undefined>} */
  const keys = {
    ArrowLeft: () => step(-1),
    ArrowRight: () => step(1),
    l: show("leader"),
    c: show("chart"),
    g: show("grid"),
    Escape: show("grid"),
  };
  return {
    key: (event) => keys[keyOf(event)]?.(),
    update() {
      if ((state.progress?.seats ?? 0) <= ALL_BOARDS || mode === "chart") return;
      const seats = tables().flatMap((racers) => racers.map((racer) => racer.seat));
      if (String(seats) !== focus) app.send({ type: "focus", seats });
      focus = String(seats);
    },
    hear(reply) {
      // A new connection starts with no focus.
      if (reply?.type === "race") focus = "";
    },
    view() {
      const race = /** @type {Wire.RaceView} */ (state.race);
      /** @param {typeof mode} it */
      const pressed = (it) => ({ "aria-pressed": String(mode === it) });
      const watchers = state.progress?.watchers;
      const detail = dotted(race.detail, watchers && `${watchers} watching`);
      const plot = () => chart(state.timeline, state.racers, elapsed(race, client.now()));
      return h(
        "main.screen.watching",
        bar(app, race.game.title, detail, back, raceClock(race, client)),
        mode === "chart" ? h(".plotted", ticking(plot), scores(state.racers, race.you)) : boards(race),
        h(
          ".commentary",
          h("p", { role: "status" }, status(race)),
          race.can_hurry && primary("Skip to the result", () => app.send({ type: "hurry" })),
          state.result && !race.window && primary("Result", back),
        ),
        h(
          ".tools",
          tool("grid", "Boards", show("grid"), pressed("grid")),
          tool("trophy", "Leader", show("leader"), pressed("leader")),
          tool("back", "Previous", () => step(-1)),
          tool("next", "Next", () => step(1)),
          tool("chart", "Chart", show("chart"), pressed("chart")),
          chatTool(app),
        ),
      );
    },
  };
}
