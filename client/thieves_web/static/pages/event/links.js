/** Buttons that hand over an event's links. */

import { h } from "../../parts/dom.js";
import { inviteLink, shareBox } from "../../parts/share.js";
import { actions, button, linkButton } from "../../parts/widgets.js";

/** @import {App} from "../../app.js" */
/** @import {Child} from "../../parts/dom.js" */

/** The link is made afresh for each draw, since sharing a personal server changes it while the dialog is open.
 * @param {App} app @param {string} title @param {string} words @param {Uint8Array} code
 * @param {string} [ending] @param {(link: string) => Child} [more] */
export const linkBox = (app, title, words, code, ending = "", more = () => null) =>
  button(title, () =>
    app.ask(title, () => {
      const link = inviteLink(app, code) + ending;
      return [h("p", words), shareBox(app, "Its link", link), more(link)];
    }),
  );

/** The wall's and the scoreboard's. @param {App} app @param {Wire.EventView} view */
export function displayLinks(app, view) {
  if (!view.watch.length) return null;
  const enters = view.organiser && view.phase === "check-in";
  const scanning = enters ? "enters whoever scans it" : "lets people follow";
  // Only under my own name may it be able to follow the later events of a series.
  const series = view.every > 0 && (view.organiser || view.you !== null);
  return [
    linkBox(
      app,
      "The wall",
      `Open it on a large screen. It shows no card, and its code ${scanning}.`,
      enters ? view.join : view.watch,
      "?view=wall",
      (link) =>
        actions(
          linkButton("Open it here", link, { target: "_blank" }),
          series && linkButton("Open it for the whole series", `#/wall/${view.event}`, { target: "_blank" }),
        ),
    ),
    !view.window &&
      linkBox(
        app,
        "The scoreboard",
        "It has a clear background, to lie over a stream.",
        view.watch,
        "?view=scoreboard",
      ),
  ];
}
