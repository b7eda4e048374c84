/** What must reach me on any page: my news, the start of my race, and a new version of the page. */

import { recall, remember } from "./client/storage.js";
import { noticed, updateNews } from "./news.js";

/** @import {App} from "./app.js" */

const NOTICE_LASTS = 15_000;
const RELOAD_TAKES = 30_000;
// The folder of the page's files is named after their version.
const PAGE_VERSION = import.meta.url.split("/").at(-2);
// While nodes of two versions answer in turn, a reload may bring the same page again.
const [LOADING] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
const RELOAD_AFTER = LOADING?.type === "reload" ? 10_000 : 0;

let summonedTo = "";

/** A browser has service workers only on a secure site. @param {App} app */
export function startWorker(app) {
  navigator.serviceWorker?.addEventListener("message", ({ data }) => app.go(data));
  navigator.serviceWorker?.register("/worker.js").catch(() => {});
}

/** My wait for a quick match outlives a reload. @param {App} app */
export function keepWaiting(app) {
  addEventListener("pagehide", () => {
    const waiting = app.connected && app.client.state.latest.waiting;
    if (waiting) remember("waiting", { game: waiting.game, at: Date.now() });
  });
}

/** It hears each message after the open page has. @param {App} app @param {Wire.Reply | null} reply */
export function tidings(app, reply) {
  const { state } = app.client;
  if (reply?.type === "welcome") checkVersion(app);
  if (reply?.type === "welcome" && reply.name) {
    app.client.submit({ type: "follow_news" }, () => {});
    const left = recall("waiting", { game: "", at: 0 });
    const game = state.latest.waiting?.game ?? (Date.now() - left.at < RELOAD_TAKES ? left.game : "");
    if (game) app.send({ type: "wait", game });
  }
  // Away from its event, a notice comes as news.
  if (reply?.type === "notice" && app.page.followsRace) {
    app.tell(reply.text, { lasts: NOTICE_LASTS });
    if (reply.item && !document.hidden && !app.page.unattended) noticed.add(reply.item);
  }
  // A hidden page is never drawn.
  updateNews(app);
  // Wherever I have wandered, a race of mine that starts takes me to its table, once.
  if (reply?.type === "race" && state.seated && reply.phase !== "waiting" && reply.race !== summonedTo) {
    summonedTo = reply.race;
    if (!app.page.followsRace) app.go(`/race/${reply.race}`);
  }
  const idle = state.link === "ok" && !state.seated && !state.queued;
  if (app.outdated && idle && performance.now() > RELOAD_AFTER) location.reload();
}

/** @param {App} app */
async function checkVersion(app) {
  const answer = await fetch("/version", { cache: "no-store" }).catch(() => null);
  const version = answer?.ok ? await answer.text().catch(() => "") : "";
  if (version && version.trim() !== PAGE_VERSION) app.outdated = true;
}
