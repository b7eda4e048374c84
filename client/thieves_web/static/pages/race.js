/** The page of whatever race or queue the client follows. It goes on to rematches and later games. */

import { raceScreen } from "./race/screen.js";

/** @import {App, Page} from "../app.js" */

/** @param {App} app @param {string} game @param {string} rival the ticket of someone who waits */
export async function quickMatch(app, game, rival) {
  await app.client.ask({ type: "queue", game, rival });
  return racePage(app);
}

/** @param {App} app @returns {Page} */
export function racePage(app) {
  const { client } = app;
  const { state } = client;
  const screen = raceScreen(app, () => {
    if (!state.seated) client.leave();
    app.go("/");
  });
  return {
    ...screen,
    update() {
      // A pairing whose rival never shows goes back to the queue, so it is not yet a race to return to.
      const { race } = state;
      if (race && race.you !== null && (race.starts_at || !race.rated)) app.rename(`/race/${race.race}`);
      screen.update();
    },
    close() {
      screen.close?.();
      // A seat is kept, and so is its result: Back and Forward lose nothing.
      if (!state.event && (state.queued || state.race?.you === null)) client.leave();
    },
  };
}
