/** My news, on any page: an alert that leads there, a mark in the tab's title, and a sound. */

import { h } from "./parts/dom.js";
import { inviteLink, shareBox } from "./parts/share.js";
import { play } from "./parts/sounds.js";
import { button, iconButton, list } from "./parts/widgets.js";

/** @import {App} from "./app.js" */

/** These have been put away here, whether or not the server has heard. @type {Set<string>} */
const seen = new Set();
/** @type {Set<string>} */
const sounded = new Set();
/** These have been shown as notices, which come first. @type {Set<string>} */
export const noticed = new Set();

/** A game that waits for me comes first, and then the newest. @param {App} app */
export function waitingNews(app) {
  const items = unseen(app).filter((it) => document.hidden || !isHere(app, it));
  return items.reverse().sort((one, other) => Number(other.kind === "turn") - Number(one.kind === "turn"));
}

/** It has the effects, and runs before each draw and after each message. @param {App} app */
export function updateNews(app) {
  const items = app.connected ? (app.client.state.latest.news?.items ?? []) : [];
  for (const item of items) if (noticed.delete(item.item)) putAway(app, item);
  for (const item of unseen(app)) {
    if (!document.hidden && isHere(app, item)) settle(app, item);
    else if (!sounded.has(item.item)) {
      sounded.add(item.item);
      play("news");
    }
  }
}

/** It takes neither the focus nor a key, so a game on the clock goes on. @param {App} app */
export function newsAlert(app) {
  const [item, ...more] = waitingNews(app);
  if (!item) return null;
  // Over a board there is little room, and only another game is worth leaving for at one tap.
  const overBoard = app.page.showsAlerts?.();
  const showAll = () => app.ask("News", () => allNews(app));
  return h(
    ".news-alert",
    { role: "alert", key: item.item, class: overBoard && "screen-news" },
    overBoard && item.kind !== "turn" ? h("button.words", { onclick: showAll }, item.text) : link(app, item),
    more.length > 0 &&
      h("button.icon-button", { onclick: showAll, "aria-label": `${more.length} more` }, `+${more.length}`),
    iconButton("close", "Dismiss", () => putAway(app, item)),
  );
}

/** @param {App} app @param {Wire.NewsItem} it */
function link(app, it) {
  const href = `#/${it.page}${it.about && `/${it.about}`}`;
  if (it.page !== "invite") return h("a.words", { href, onclick: () => settle(app, it) }, it.text);
  function showInvite() {
    const game = app.client.state.event ?? app.client.state.race;
    if (!game) return app.tell("Go back to your game first, and tap this there.");
    putAway(app, it);
    app.ask("Invite", () => shareBox(app, "Send them this, and they carry on", inviteLink(app, game.join)));
  }
  return h("button.words", { onclick: showInvite }, it.text);
}

/** @param {App} app */
function allNews(app) {
  const items = waitingNews(app);
  function dismissAll() {
    for (const it of items) putAway(app, it);
    app.dismiss();
  }
  return [list(items.map((it) => link(app, it))), button("Dismiss all", dismissAll)];
}

/** @param {App} app */
function unseen(app) {
  const items = (app.connected && !app.page.unattended && app.client.state.latest.news?.items) || [];
  return items.filter((it) => !seen.has(it.item));
}

/** @param {App} app @param {Wire.NewsItem} item */
function isHere(app, { page, about, kind }) {
  const { event, window, race } = app.client.state;
  // An announcement is not on its event's page, so it is news there too unless its notice was shown.
  if (about && kind === "club") return false;
  if (!about) return location.hash === `#/${page}`;
  const here = [event && (event.playing || page !== "enter") && event.event, window?.window, race?.race];
  return Boolean(app.page.followsRace && !app.page.opening) && here.includes(about);
}

/** Someone who asks to be let in stays in the news until they are. @param {App} app @param {Wire.NewsItem} item */
const settle = (app, item) => item.page === "let-in" || putAway(app, item);

/** @param {App} app @param {Wire.NewsItem} news */
function putAway(app, { item }) {
  seen.add(item);
  app.client.submit({ type: "see_news", item }, () => {});
}
