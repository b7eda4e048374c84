import { showInvite } from "../../parts/share.js";
import { actions, button, linkButton } from "../../parts/widgets.js";

/** @import {App} from "../../app.js" */

/** @param {App} app @param {string} title @param {string} words @param {Uint8Array} code @param {string} [ending] */
export const linkBox = (app, title, words, code, ending) =>
  button(title, () => showInvite(app, title, words, "Its link", code, ending));

/** @param {App} app @param {Wire.EventView} view */
async function showWallLink(app, view) {
  const way = view.organiser
    ? await app.send({ type: "get_wall_code", event: view.event }, "wall_code")
    : { code: view.watch, enters: false };
  if (!way) return;
  const scanning = way.enters ? "enters whoever scans it" : "lets people follow";
  const words = `Open it on a large screen. It shows no card, and its code ${scanning}.`;
  // Only under my own name may it be able to follow the later events of a series.
  const series = view.every > 0 && (view.organiser || view.you !== null);
  showInvite(app, "The wall", words, "Its link", way.code, "?view=wall", (link) =>
    actions(
      linkButton("Open it here", link, { target: "_blank" }),
      series && linkButton("Open it for the whole series", `#/wall/${view.event}`, { target: "_blank" }),
    ),
  );
}

/** The wall's and the scoreboard's. @param {App} app @param {Wire.EventView} view */
export function displayLinks(app, view) {
  if (!view.watch.length) return null;
  const words = "It has a clear background, to lie over a stream.";
  return [
    button("The wall", () => showWallLink(app, view)),
    !view.window && linkBox(app, "The scoreboard", words, view.watch, "?view=scoreboard"),
  ];
}
