/** Opening a race, or a practice game. */

import { randomBytes } from "../../protocol/bytes.js";

/** @import {App} from "../../app.js" */

const RANDOM_DEALS = 1_000_000;

/** A random practice deal gets a number, so that it can be played again or passed on.
 * @param {Partial<Wire.Options>} options @returns {Wire.OpenRace} */
function opening(options) {
  const numbered = options.players === 1 && !options.deal && !options.winnable && !options.prefer_winnable;
  const deal = numbered ? String(1 + Math.floor(Math.random() * RANDOM_DEALS)) : options.deal;
  return { type: "open_race", options: { ...options, deal }, key: randomBytes(16) };
}

/** @param {App} app @param {Partial<Wire.Options>} options @param {{replace?: boolean}} [how] */
export const openRace = (app, options, how) => takeSeat(app, opening(options), how);

/** Sends a request that seats me, and goes to the race. @param {App} app @param {Wire.Request} request @param {{replace?: boolean}} [how] */
export async function takeSeat(app, request, how) {
  if (await app.send(request)) app.go(`/race/${app.client.state.race?.race}`, how);
}

/** Ends this practice game, if it is still going, and deals another like it. @param {App} app @param {Wire.RaceView} race */
export function dealAgain(app, race) {
  if (race.phase === "racing") app.send({ type: "done" });
  app.send(opening({ ...race.options, deal: "" }));
}
