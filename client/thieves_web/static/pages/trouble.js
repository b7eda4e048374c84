/** What shows when there is no page to show: a plain sentence, and a way forward. */

import { forgetName, usualName } from "../client/identity.js";
import { sentence } from "../client/words.js";
import { h } from "../parts/dom.js";
import { frame, heading } from "../parts/frame.js";
import { actions, button, primary } from "../parts/widgets.js";
import { Refusal } from "../protocol/errors.js";

/** @import {App, Page} from "../app.js" */

const ASK_AGAIN = "Ask whoever sent it for a new one.";
const PASSING = ["unavailable", "busy", "too-fast", "bug", "kicked", "no-replay", "full", "link-lost"];

/** By refusal: a title, and what to do. @type {Record<string, [string, string] | undefined>} */
const ADVICE = {
  damaged: ["This link is not whole", "Copy all of it, or ask whoever sent it to send it again."],
  "bad-invite": ["This link no longer works", ASK_AGAIN],
  over: ["Too late for this one", ASK_AGAIN],
  cancelled: ["The race was called off", ASK_AGAIN],
  full: ["No seat is free", "Ask whoever sent the link for one to watch, or start a race of your own."],
  private: ["You need an invite", ""],
  unknown: ["Nothing is here", ""],
  "signed-out": [
    "This device is signed out",
    "To come back, open a sign-in link from another of your devices.",
  ],
  removed: ["You are no longer a member", "An organiser can add you again."],
  unloaded: ["This page did not arrive", "Check your connection, and reload it."],
  version: ["This page is out of date", "Reload it."],
};

/** @param {App} app @param {Refusal} refusal @returns {Page} */
export function trouble(app, { code, message }) {
  if (code === "signed-out") forgetName(app.client.welcome?.name ?? usualName());
  const home = () => app.go("/");
  if (code === "replaced") {
    const words = "Your seat has moved to another tab or device. Only one can play at a time.";
    const choices = actions(
      primary("Play here", () => app.route()),
      button("Home", home),
    );
    return { view: () => frame(app, h(".notice", heading("Playing somewhere else", words), choices)) };
  }
  const [title, advice] = ADVICE[code] ?? ["That did not work", ""];
  const choices = actions(
    primary("Go to the home page", home),
    PASSING.includes(code) && button("Try again", () => app.route()),
    (code === "version" || code === "unloaded") && button("Reload", () => location.reload()),
  );
  return { view: () => frame(app, h(".notice", heading(title, `${sentence(message)} ${advice}`), choices)) };
}

/** @param {App} app */
export const notFound = (app) =>
  trouble(app, new Refusal("unknown", "this server has no page at that address"));

/** While a page is being opened, which may be the page of my race. @param {App} app @returns {Page} */
export const waiting = (app) => ({
  followsRace: true,
  showsAlerts: () => true,
  view: () => frame(app, h(".notice.delayed", { role: "status" }, heading("One moment…", app.alert?.text))),
});
