/** What surrounds a page: the site's header, or the bar of a table. */

import { usualName } from "../client/identity.js";
import { h } from "./dom.js";
import { settingsDialog } from "./settings.js";
import { iconButton, profileLink } from "./widgets.js";

/** @import {App} from "../app.js" */
/** @import {Child} from "./dom.js" */

const ICON = new URL("../icon.svg", import.meta.url).href;
const LINK_WORDS = {
  new: "Connecting",
  ok: "Connected",
  stalled: "No answer",
  waiting: "Server waiting",
  down: "Reconnecting",
  closed: "Not connected",
};

/** @param {App} app */
function linkLight(app) {
  const { client } = app;
  const { link } = client.state;
  const words =
    LINK_WORDS[link] + (link === "ok" && client.socket.roundTrip ? `, ${client.socket.roundTrip} ms` : "");
  // A new round trip is not worth a draw until someone points at the light.
  const props = { role: "img", "aria-label": words, title: words, onpointerenter: () => app.redraw() };
  return h("span.link-light", { "data-link": link, ...props });
}

/** Empty while all is well. @param {App} app */
export function linkTrouble({ client: { state } }) {
  if (state.linkReason || (state.link !== "stalled" && state.link !== "down")) return state.linkReason;
  const clock = state.me?.status === "racing" && state.race?.ends_at ? "; the clock runs on" : "";
  if (state.link === "stalled") return `the server is not answering${clock}`;
  if (location.hostname.includes(".trycloudflare."))
    return `the server cannot be reached; if this lasts, ask whoever invited you for a new link, and your game goes on${clock}`;
  return `no connection, and this page keeps trying${clock}`;
}

/** @param {App} app */
const settingsButton = (app) => iconButton("settings", "Settings", () => app.ask("Settings", settingsDialog));

/** A page's view, as it is shown: a list goes in the site's frame, and one element is the whole page.
 * @param {App} app @param {Child} view */
export const framed = (app, view) => (Array.isArray(view) ? frame(app, view) : view);

/** @param {App} app @param {Child} content */
const frame = (app, content) =>
  h(
    ".site",
    h(
      "header.masthead",
      h("a.brand", { href: "#/" }, h("img", { src: ICON, alt: "", width: 30, height: 30 }), "Thieves"),
      h("span.who.name", usualName() && profileLink(usualName())),
      app.connected && linkLight(app),
      settingsButton(app),
    ),
    h("main.page", content),
    h(
      "footer",
      !isSecureContext && "This connection is not encrypted: others on the network can read what is sent.",
    ),
  );

/** @param {Child} title @param {Child} [detail] */
export const heading = (title, detail) => h(".heading", h("h1", title), detail && h("p", detail));

/** The top of a page that fills the screen.
 * @param {App} app @param {string} title @param {string} detail @param {() => void} back @param {Child} [clock] */
export const bar = (app, title, detail, back, clock) =>
  h(
    "header.bar",
    iconButton("back", "Back", back),
    h(".bar-title", h("h1", title), h("small", detail)),
    linkLight(app),
    clock,
    settingsButton(app),
  );
