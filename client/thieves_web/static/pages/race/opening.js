/** Opening a race, or a practice game. */

import { once } from "../../parts/widgets.js";
import { randomBytes } from "../../protocol/bytes.js";
import { RANDOM_DEALS } from "../../protocol/generated.js";

/** @import {App} from "../../app.js" */

/** A random practice deal gets a number, so that it can be played again or passed on.
 * @param {App} app @param {Partial<Wire.Options>} options @param {{replace?: boolean}} [how] */
export function openRace(app, options, how) {
  const numbered = options.players === 1 && !options.deal && !options.winnable && !options.prefer_winnable;
  const deal = numbered ? String(1 + Math.floor(Math.random() * RANDOM_DEALS)) : options.deal;
  return takeSeat(app, { type: "open_race", options: { ...options, deal }, key: randomBytes(16) }, how);
}

/** Sends a request that seats me, and goes to the race. @param {App} app @param {Wire.Request} request @param {{replace?: boolean}} [how] */
export async function takeSeat(app, request, how) {
  if (await app.send(request)) app.go(`/race/${app.client.state.race?.race}`, how);
}

/** @type {(app: App, race: Wire.RaceView, same: boolean) => Promise<void>} */
export const dealAgain = once((app, { race }, same) =>
  app.send({ type: "deal_again", race, same, key: randomBytes(16) }),
);
