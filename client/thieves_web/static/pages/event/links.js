/** Buttons that hand over an event's links. */

import { h } from "../../parts/dom.js";
import { inviteLink, shareBox } from "../../parts/share.js";
import { actions, button, linkButton } from "../../parts/widgets.js";

/** @import {App} from "../../app.js" */
/** @import {Child} from "../../parts/dom.js" */

/** @param {App} app @param {string} title @param {string} words @param {string} link @param {Child} [more] */
export const linkBox = (app, title, words, link, more) =>
  button(title, () => app.ask(title, () => [h("p", words), shareBox(app, "Its link", link), more]));

/** The wall's and the scoreboard's. @param {App} app @param {Wire.EventView} view */
export function displayLinks(app, view) {
  if (!view.watch.length) return null;
  const enters = view.organiser && view.phase === "check-in";
  const link = `${inviteLink(app, enters ? view.join : view.watch)}?view=wall`;
  const scanning = enters ? "enters whoever scans it" : "lets people follow";
  // Only under my own name may it be able to follow the later events of a series.
  const here = view.every && (view.organiser || view.you !== null) ? `#/wall/${view.event}` : link;
  return [
    linkBox(
      app,
      "The wall",
      `Open it on a large screen. It shows no card, and its code ${scanning}.`,
      link,
      actions(
        linkButton("Open it here", link, { target: "_blank" }),
        here !== link && linkButton("Open it for the whole series", here, { target: "_blank" }),
      ),
    ),
    !view.window &&
      linkBox(
        app,
        "The scoreboard",
        "It has a clear background, to lie over a stream.",
        `${inviteLink(app, view.watch)}?view=scoreboard`,
      ),
  ];
}
