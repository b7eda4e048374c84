/** The routes that ask the server to follow something, and show whatever that turns out to be. */

import { h } from "../parts/dom.js";
import { heading } from "../parts/frame.js";
import { actions, button, primary } from "../parts/widgets.js";
import { asRefusal, Refusal } from "../protocol/errors.js";
import { fetched } from "./later.js";
import { racePage } from "./race.js";

/** @import {App, Page} from "../app.js" */

/** A race may be part of a window, and either may be part of an event. @param {App} app */
export async function followed(app) {
  const { event, window } = app.client.state;
  if (event) return (await fetched(app, import("./event.js"))).eventPage(app);
  return window ? (await fetched(app, import("./window.js"))).windowPage(app) : racePage(app);
}

/** @param {App} app @param {boolean} there whether it is followed already @param {Wire.Request} request */
async function follow(app, there, request) {
  if (!there) await app.client.ask(request);
  return followed(app);
}

/** @param {App} app @param {string} id */
export const race = (app, id) =>
  follow(app, app.client.state.race?.race === id, { type: "resume", race: id });

/** @param {App} app @param {string} id */
export const event = (app, id) =>
  follow(app, app.client.state.event?.event === id, { type: "follow_event", event: id, seat: true });

/** @param {App} app @param {string} id a window's */
export const ownClock = (app, id) =>
  follow(app, app.client.state.window?.window === id, { type: "follow_window", window: id });

/** A league's round by itself, since its event would show only the latest. @param {App} app @param {string} id */
export const pastRound = (app, id) => follow(app, false, { type: "follow_window", window: id, seat: false });

/** @param {App} app @param {string} game */
export const daily = (app, game) =>
  follow(app, false, {
    type: "daily",
    game: game || undefined,
    utc_offset: 0 - new Date().getTimezoneOffset(),
  });

/** @param {App} app @param {string} id an event's */
export const checkIn = (app, id) => enter(app, { type: "enter_event", event: id });

/** Takes a place. Where a name much like mine is on the list, it first asks whether that is me.
 * @param {App} app @param {Wire.Join | Wire.EnterEvent} request @returns {Promise<Page>} */
export async function enter(app, request) {
  const answer = await app.client.ask(request).catch(asRefusal);
  if (!(answer instanceof Refusal)) return followed(app);
  if (answer.code !== "is-that-you") throw answer;
  /** @param {boolean} me */
  const reply = (me) => () => app.open(() => enter(app, { ...request, me }));
  const choices = actions(
    primary("Yes, that is me", reply(true)),
    button("No, I am someone else", reply(false)),
  );
  return { view: () => [h(".notice", heading("Is that you?", answer.message), choices)] };
}
