/** Watching a race: as a spectator, or as a racer whose game has ended. */

import { elapsed } from "../../client/state.js";
import { dotted } from "../../client/words.js";
import { chart } from "../../parts/chart.js";
import { chatTool } from "../../parts/chat.js";
import { h, ticking } from "../../parts/dom.js";
import { bar } from "../../parts/frame.js";
import { Grid } from "../../parts/grid.js";
import { bestFirst, byTable, hasTables, raceClock, strip, tableName } from "../../parts/scores.js";
import { onSwipe } from "../../parts/swipe.js";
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
  /** The seats in the order of their pages. It stands still once I turn one. @type {number[] | null} */
  let order = null;
  let turned = 0;
  let focus = "";
  /** @param {Visit["mode"]} next */
  const show = (next) => () => {
    [visit.mode, order, turned] = [next, null, 0];
  };

  /** Until I choose, a screen that is too small for everyone has the one board that matters most. */
  const mode = () => visit.mode ?? (grid.capacity === 2 && state.racers.length > 2 ? "leader" : "grid");

  /** What matters most comes first: the leader's table or, for a racer who has ended, whoever plays on. */
  function ranked() {
    const racers = bestFirst(state.racers.filter((racer) => !racer.ghost));
    const { table } = racers.find((racer) => racer.seat === state.commentary?.leader) ?? {};
    /** @param {Wire.Racer} racer */
    const later = (racer) => Number(state.me ? racer.status !== "racing" : racer.table !== table);
    return racers.sort((one, other) => later(one) - later(other));
  }

  /** The racers on the screen. They keep their places on it when the lead changes. */
  function shown() {
    const all = ranked();
    if (mode() === "chart") return [];
    if (mode() !== "grid") {
      const leader = visit.mode || !state.me ? state.commentary?.leader : null;
      const seat = mode() === "leader" ? leader : mode();
      return [...all.filter((racer) => racer.seat === seat), ...all].slice(0, 1);
    }
    const pages = Math.ceil(all.length / grid.capacity);
    const first = (((turned % pages) + pages) % pages) * grid.capacity;
    const seats = (order ?? all.map((racer) => racer.seat)).slice(first, first + grid.capacity);
    return all
      .filter((racer) => seats.includes(racer.seat))
      .sort((one, other) => one.table - other.table || one.seat - other.seat);
  }

  /** @param {number} by */
  function step(by) {
    if (mode() === "grid" && state.racers.length > grid.capacity) {
      order ??= ranked().map((racer) => racer.seat);
      turned += by;
    } else {
      const seats = state.racers.filter((racer) => !racer.ghost).map((racer) => racer.seat);
      const [only, ...more] = shown();
      visit.mode =
        seats.at(only && !more.length ? (seats.indexOf(only.seat) + by) % seats.length : 0) ?? null;
    }
    app.redraw();
  }

  /** @param {Wire.RaceView} race @param {Wire.Racer[]} racers */
  function boards(race, racers) {
    const named = hasTables(state.racers);
    return grid.show(
      race.game,
      (named ? byTable(racers) : racers.map((racer) => [racer])).map((group) => ({
        title: named ? tableName(race, group[0].table) : "",
        tiles: group.map((racer) => ({
          racer,
          board: state.boards.get(racer.seat),
          choose: show(mode() === "grid" ? racer.seat : "grid"),
        })),
      })),
    );
  }

  /** About the table on the screen, if there is only one. @param {Wire.RaceView} race @param {Wire.Racer[]} racers */
  function status(race, racers) {
    const { me, commentary, comment } = state;
    const ended = me && race.phase === "racing" && "Your game has ended. ";
    return [ended, (byTable(racers).length === 1 && commentary?.tables[racers[0].table]) || comment];
  }

  /** Brings a board's row into view when the board changes, and otherwise leaves the scrolling to me. */
  const scrollToRow = () =>
    requestAnimationFrame(() =>
      document.querySelector(".strip [aria-current]")?.scrollIntoView({ block: "center" }),
    );

  const swipes = onSwipe(step);
  const back = () =>
    state.result && !state.race?.window ? Object.assign(visit, { showsBoards: false }) : visit.back();
  return {
    update() {
      const seats = shown().map((racer) => racer.seat);
      if (!seats.length || String(seats) === focus) return;
      focus = String(seats);
      scrollToRow();
      if ((state.progress?.seats ?? 0) > ALL_BOARDS) app.send({ type: "focus", seats });
    },
    hear(reply) {
      // A new connection starts with no focus.
      if (reply?.type === "race") focus = "";
    },
    view() {
      const race = /** @type {Wire.RaceView} */ (state.race);
      /** @param {Visit["mode"]} it @param {string} keys */
      const modeProps = (it, keys) => ({
        "data-key": keys,
        "aria-pressed": String((state.me && mode() === "leader" ? visit.mode : mode()) === it),
      });
      const watchers = state.progress?.watchers;
      const detail = dotted(race.detail, watchers && `${watchers} watching`);
      const plot = () => chart(state.chart, state.racers, elapsed(race, client.now()), race);
      const racers = shown();
      return h(
        "main.screen.watching",
        { class: race.options.watch === "fair" && "fair" },
        bar(app, race.game.title, detail, back, raceClock(race, client)),
        strip(state, { shown: racers.map((racer) => racer.seat), choose: (seat) => show(seat)() }),
        mode() === "chart" ? h(".plotted", ticking(plot)) : h(".boards", swipes, boards(race, racers)),
        h(
          ".commentary",
          { tabindex: 0 },
          h("p", { role: "status" }, status(race, racers)),
          race.can_hurry && primary("Skip to the result", () => app.send({ type: "hurry" })),
          state.result && !race.window && primary("Result", back),
        ),
        h(
          ".tools",
          tool("grid", "Boards", show("grid"), modeProps("grid", "g Escape")),
          tool("trophy", "Leader", show("leader"), modeProps("leader", "l")),
          tool("back", "Previous", () => step(-1), { "data-key": "ArrowLeft" }),
          tool("next", "Next", () => step(1), { "data-key": "ArrowRight" }),
          tool("chart", "Chart", show("chart"), modeProps("chart", "c")),
          chatTool(app),
        ),
      );
    },
  };
}
