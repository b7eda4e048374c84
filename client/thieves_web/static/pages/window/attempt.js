/** The race that opens over a window: my own attempt while it lasts, or someone else's that I watch. */

import { button } from "../../parts/widgets.js";
import { raceScreen } from "../race/screen.js";

/** @import {App} from "../../app.js" */

/** @param {App} app */
export function attemptScreen(app) {
  const { state } = app.client;
  let watched = "";
  const screen = raceScreen(app, () => {
    watched = "";
    if (state.seated) app.go("/");
  });
  const showing = () => state.seated || state.race?.race === watched;
  /** @param {string} race */
  function watch(race) {
    watched = race;
    app.send({ type: "watch", race });
  }
  return {
    ...screen,
    showing,
    /** Once the window is over, its replay shows the whole game. @param {Wire.Row} row */
    watchButton: ({ race, about }) =>
      race !== state.window?.race &&
      state.window?.phase !== "over" &&
      button("Watch", () => watch(race), { "aria-label": `Watch ${about}` }),
    showsAlerts: () => showing() && screen.showsAlerts(),
    key: (/** @type {KeyboardEvent} */ event) => showing() && screen.key(event),
    update: () => showing() && screen.update(),
    hear: (/** @type {Wire.Reply | null} */ reply) => showing() && screen.hear(reply),
  };
}
