/** A month of daily races. Its days are UTC's, as the races' are. */

import { h } from "../../parts/dom.js";
import { iconButton, panel, selectGame } from "../../parts/widgets.js";

/** @import {App} from "../../app.js" */

const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

/** It starts at the month of the race on the screen. @param {App} app */
export function calendar(app) {
  /** @type {Wire.Calendar | null} */
  let found = null;
  /** @type {Wire.Games | null} */
  let games = null;
  let [turned, asked] = [0, ""];
  /** @param {number} by */
  const turn = (by) => () => {
    turned += by;
  };
  /** @param {Wire.WindowView} view */
  function monthOf(view) {
    const [year, number] = view.day.split("-").map(Number);
    const first = new Date(Date.UTC(year, number - 1 + turned));
    const length = new Date(Date.UTC(year, number + turned, 0)).getUTCDate();
    return { first, length, month: first.toISOString().slice(0, 7) };
  }

  /** @param {Wire.WindowView} view */
  async function update(view) {
    const { month } = monthOf(view);
    if (asked === month + view.turn + view.phase) return;
    asked = month + view.turn + view.phase;
    found = await app.send({ type: "get_calendar", game: view.game.name, month }, "calendar");
    games ??= await app.send({ type: "list_games" }, "games");
  }

  /** @param {Wire.WindowView} view */
  function draw(view) {
    const { first, length, month } = monthOf(view);
    const solvable = games?.games.filter((game) => game.solver) ?? [view.game];

    /** @param {number} date */
    function cell(date) {
      const day = `${month}-${String(date).padStart(2, "0")}`;
      const race = found?.days.find((it) => it.day === day);
      const style = { "grid-column-start": date === 1 ? String(first.getUTCDay() || 7) : "" };
      if (!race && day === found?.today)
        return h("a.day", { style, href: `#/daily/${view.game.name}` }, date);
      if (!race) return h("span.day", { style }, date);
      const score = race.played
        ? [" ", h("b", race.home), h("span.unseen", " cards home")]
        : h("span.unseen", " not played");
      const props = { style, href: `#/window/${race.window}`, "aria-current": day === view.day && "date" };
      return h("a.day", { ...props, class: race.played && "played" }, date, score);
    }
    return panel(
      "",
      h(
        ".month",
        iconButton("back", "Earlier month", turn(-1)),
        h("h2", first.toLocaleDateString(undefined, { month: "long", year: "numeric", timeZone: "UTC" })),
        iconButton("next", "Later month", turn(1)),
      ),
      h(
        ".calendar",
        WEEKDAYS.map((name) => h("small", name)),
        Array.from({ length }, (_, index) => cell(index + 1)),
      ),
      h(
        "div",
        { key: solvable.length },
        selectGame(solvable, view.game.name, (name) => app.go(`/daily/${name}`)),
      ),
    );
  }
  return { update, view: draw };
}
