/** What shows when there is no page to show: a plain sentence, and a way forward. */

import { forgetName, usualName } from "../client/identity.js";
import { remember } from "../client/storage.js";
import { sentence } from "../client/words.js";
import { h } from "../parts/dom.js";
import { heading } from "../parts/frame.js";
import { actions, button, primary } from "../parts/widgets.js";
import { Refusal } from "../protocol/errors.js";

/** @import {App, Page} from "../app.js" */

const ASK_AGAIN = "Ask whoever sent it for a new one.";
const FAILED = "That did not work";
const PASSING = ["unavailable", "busy", "too-fast", "bug", "kicked", "no-replay", "link-lost"];

/** What the page adds to a refusal, by its code: a title, advice, and a button that opens the page again.
 * @type {Record<string, string[] | undefined>} */
const ADVICE = {
  ...Object.fromEntries(PASSING.map((code) => [code, [FAILED, "", "Try again"]])),
  damaged: ["This link is not whole", "Copy all of it, or ask whoever sent it to send it again."],
  "bad-invite": ["This link no longer works", ASK_AGAIN],
  over: ["Too late for this one", ASK_AGAIN],
  cancelled: ["The race was called off", ASK_AGAIN],
  full: ["No seat is free", "Ask for a link to watch, or start a race of your own.", "Try again"],
  private: ["You need an invite"],
  unknown: ["Nothing is here"],
  "name-taken": [FAILED, "Choose another or, if it is yours, ask to be let in."],
  replaced: ["Playing somewhere else", "Only one can play at a time.", "Play here"],
  "signed-out": ["This device is signed out", "To come back, open a sign-in link, or ask to be let in."],
  removed: ["You are no longer a member", "An organiser can add you again."],
  unloaded: ["This page did not arrive", "Check your connection, and reload it.", "Reload"],
  version: ["This page is out of date", "Reload it.", "Reload"],
};

/** @param {Refusal} refusal */
export const advised = ({ code, message }) => `${sentence(message)} ${ADVICE[code]?.[1] ?? ""}`;

/** For a refusal that may only mean that this browser has lost my name.
 * @param {App} app @param {Refusal} refusal @param {string} name */
export function askInButton(app, { code, fields }, name) {
  const lost = code === "private" ? !app.connected : ["name-taken", "signed-out"].includes(code);
  function ask() {
    remember("asking", { name, back: location.hash.slice(1) });
    app.go("/ask-in");
  }
  return (lost || fields.remedy === "ask-in") && button("Ask to be let in", ask);
}

/** @param {App} app @param {Refusal} refusal @returns {Page} */
export function trouble(app, refusal) {
  const name = refusal.fields.name ?? app.client?.welcome?.name ?? usualName();
  if (refusal.code === "signed-out") forgetName(name);
  const [title, , again] = ADVICE[refusal.code] ?? [FAILED];
  const choices = actions(
    again && primary(again, () => (again === "Reload" ? location.reload() : app.route())),
    askInButton(app, refusal, name),
    (again ? button : primary)("Go to the home page", () => app.go("/")),
  );
  return { view: () => [h(".notice", heading(title, advised(refusal)), choices)] };
}

/** @param {App} app */
export const notFound = (app) =>
  trouble(app, new Refusal("unknown", "this server has no page at that address"));

/** While a page is being opened, which may be the page of my race. @param {App} app @returns {Page} */
export const waiting = (app) => ({
  followsRace: true,
  opening: true,
  showsAlerts: () => true,
  view: () => [h(".notice.delayed", { role: "status" }, heading("One moment…", app.alert?.text))],
});
