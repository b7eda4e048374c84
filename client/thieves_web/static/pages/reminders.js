/** Being told while the page is closed: by push, by a calendar, and from the home screen. */

import { h } from "../parts/dom.js";
import { heading } from "../parts/frame.js";
import { copy } from "../parts/share.js";
import { actions, button, checkbox, field, linkButton, once, panel, primary } from "../parts/widgets.js";
import { spellInvite } from "../protocol/invites.js";

/** @import {App, Page} from "../app.js" */
/** @typedef {Wire.NewsItem["kind"]} Kind */

/** @type {Record<Kind, string>} */
const KINDS = {
  soon: "An evening starts soon",
  turn: "My round is open or about to close, or a rival waits",
  result: "A result is in",
  club: "Announcements and changes of plan",
};
const ALL = /** @type {Kind[]} */ (Object.keys(KINDS));
// Only Safari on an iPhone or an iPad has this, and there it says whether the page is on the home screen.
const IN_APPLES_BROWSER = "standalone" in navigator && !navigator.standalone && navigator.maxTouchPoints > 0;

/** @param {App} app @returns {Promise<Page>} */
export async function open(app) {
  const { client } = app;
  let push = await client.ask({ type: "get_push" }, "push");
  let { path } = await client.ask({ type: "get_feed" }, "feed");
  let problem = "";

  const choose = once(async (/** @type {Kind[]} */ kinds) => {
    problem = "";
    const subscription = kinds.length ? await subscribe(push.key).catch(explain) : {};
    if (subscription) push = (await app.send({ type: "set_push", kinds, ...subscription }, "push")) ?? push;
    app.redraw();
  });

  function explain() {
    problem =
      Notification.permission === "granted"
        ? "This browser could not reach its push service. Try again later."
        : "This browser has not allowed notifications. Allow them in its settings for this site.";
  }

  function notifications() {
    if (!isSecureContext) return h("p", "Notifications need a server with HTTPS, and this one has none.");
    if (!("PushManager" in window))
      return h(
        "p",
        IN_APPLES_BROWSER
          ? "Add this page to your home screen, and turn them on there."
          : "This browser has no notifications.",
      );
    const { kinds } = push;
    if (!kinds.length || Notification.permission !== "granted")
      return actions(primary("Turn on notifications", () => choose(ALL)));
    /** @param {Kind} kind */
    const toggle = (kind) => (/** @type {Event} */ tap) => {
      // The box shows what the server has.
      tap.preventDefault();
      choose(ALL.filter((it) => kinds.includes(it) !== (it === kind)));
    };
    return ALL.map((kind) => checkbox(KINDS[kind], { checked: kinds.includes(kind), onclick: toggle(kind) }));
  }

  async function replaceFeed() {
    const feed = await app.send({ type: "get_feed", replace: true }, "feed");
    path = feed?.path ?? path;
    return feed;
  }

  async function install() {
    const made = await app.send({ type: "link_device" }, "code");
    if (made && client.welcome)
      location.assign(`/install#/installed/${spellInvite(client.welcome.address, made.code)}`);
  }

  return {
    view() {
      const url = (client.welcome?.site || location.origin) + path;
      const words = "Calendars that have the old address stop being updated.";
      return [
        heading("Reminders", "Be told while this page is closed."),
        panel(
          "Notifications on this device",
          notifications(),
          problem && h("p.warning", { role: "alert" }, problem),
        ),
        panel(
          "Calendar",
          h(
            "p",
            "Your club's evenings and your closing dates, kept up to date. Whoever has the address can read them.",
          ),
          field("Calendar address", h("input", { key: url, readonly: true, value: url })),
          actions(
            linkButton("Subscribe", url.replace(/^https?/, "webcal")),
            button("Copy the address", () => copy(app, url)),
            button("Replace the address", () =>
              app.confirm("Replace the address?", words, "Replace", replaceFeed),
            ),
          ),
        ),
        !matchMedia("(display-mode: standalone)").matches &&
          panel(
            "Home screen",
            IN_APPLES_BROWSER
              ? actions(button("Add to my home screen", install))
              : h(
                  "p",
                  "In your browser's menu, choose Install, or Add to Home screen. You stay signed in there.",
                ),
          ),
      ];
    },
  };
}

/** Call it straight from a tap, or the browser will not ask. @param {Uint8Array} key the server's */
async function subscribe(key) {
  if ((await Notification.requestPermission()) !== "granted") throw new Error("not allowed");
  const { pushManager } = await navigator.serviceWorker.ready;
  const old = await pushManager.getSubscription();
  // A browser holds one subscription for a site, and one with another server's key would be refused.
  if (old && String(new Uint8Array(old.options.applicationServerKey ?? new ArrayBuffer(0))) !== String(key))
    await old.unsubscribe();
  const made = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: key.slice() });
  const [p256dh, auth] = [made.getKey("p256dh"), made.getKey("auth")].map(
    (it) => new Uint8Array(it ?? new ArrayBuffer(0)),
  );
  return { endpoint: made.endpoint, p256dh, auth };
}
