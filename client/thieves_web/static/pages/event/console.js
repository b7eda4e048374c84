/** An organiser's console. It draws the server's list of actions, and knows none of them by name. */

import { h } from "../../parts/dom.js";
import { resultButtons } from "../../parts/exports.js";
import { actions, button, fold, list, panel, select } from "../../parts/widgets.js";
import { enter } from "../followed.js";
import { about, begin } from "./action.js";
import { linkBox } from "./links.js";
import { standingsOf } from "./words.js";

/** @import {App} from "../../app.js" */

// After a tap, another button may come to lie under the finger: Resume takes the place of Pause.
const DOUBLE_TAP = 400;

/** Returns its view. @param {App} app */
export function eventConsole(app) {
  const { state } = app.client;
  let chosen = -1;
  let tappedAt = -Infinity;

  /** @param {PointerEvent} tap @param {string} event @param {Wire.Action} action @param {string} name */
  function tapped(tap, event, action, name) {
    // Safari does not count a finger's taps.
    if (tap.detail > 1 || (tap.pointerType === "touch" && tap.timeStamp - tappedAt < DOUBLE_TAP)) return;
    tappedAt = tap.timeStamp;
    begin(app, event, action, name);
  }

  return (/** @type {Wire.EventView} */ view) => {
    const { actions: sent, needs } = state.latest;
    if (!view.organiser || sent?.event !== view.event) return null;
    const { rows, rounds } = standingsOf(state);
    const name = rows.find((row) => row.entrant === chosen)?.name ?? "";
    /** @param {(action: Wire.Action) => unknown} wanted */
    const buttons = (wanted, name = "") =>
      sent.actions.filter(wanted).map((it) =>
        button(about(it.label, name), (tap) => tapped(tap, view.event, it, name), {
          key: it.name,
          class: it.leads && "primary",
          disabled: Boolean(it.blocked),
        }),
      );
    const entrants = [[-1, "Choose one"], ...rows.map((row) => [row.entrant, row.name])];
    const choose = (/** @type {string} */ value) => (chosen = Number(value));
    const going = view.phase !== "over";
    const saving = rounds > 0 && resultButtons(app, { event: view.event });
    const playToo = () => app.open(() => enter(app, { type: "join", code: view.join }));
    return panel(
      "Console",
      needs?.event === view.event && list(needs.lines, "ul.needs"),
      actions(
        buttons((it) => it.leads),
        going && linkBox(app, "Invite players", "Whoever opens it is entered.", view.join),
        going && view.you === null && button("Play too", playToo),
        !going && saving,
      ),
      h(
        ".folds",
        fold(
          "One player",
          select("Entrant", entrants, chosen, choose),
          actions(buttons((it) => it.entrants?.includes(chosen), name)),
        ),
        fold("All actions", actions(buttons((it) => !it.leads && !it.entrants))),
        going &&
          fold(
            "Links and files",
            actions(
              linkBox(
                app,
                "Another organiser",
                "Whoever opens it can do all that you can here.",
                view.organise,
              ),
              saving,
            ),
          ),
      ),
    );
  };
}
