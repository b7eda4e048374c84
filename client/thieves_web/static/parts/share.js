/** Handing things over: a link to copy, share or scan, and a file to save. */

import { capital } from "../client/words.js";
import { asRefusal, Refusal } from "../protocol/errors.js";
import { spellInvite } from "../protocol/invites.js";
import { h } from "./dom.js";
import { actions, button, field } from "./widgets.js";

/** @import {App} from "../app.js" */
/** @import {Child} from "./dom.js" */

const QUIET_ZONE = 4;
/** By text. @type {Map<string, string[]>} */
const codes = new Map();
let fetching = Promise.resolve();

/** @param {string} text */
export const hasQrCode = (text) => codes.has(text);

/** @param {App} app @param {string} fragment */
export const linkTo = (app, fragment) => `${app.client.welcome?.site || location.origin}/#${fragment}`;

/** @param {App} app @param {Uint8Array} code */
export const inviteLink = (app, code) =>
  linkTo(app, spellInvite(/** @type {Wire.Welcome} */ (app.client.welcome).address, code));

/** @param {App} app @param {string} text */
export function qrCode(app, text) {
  async function fetch() {
    const made = codes.has(text)
      ? null
      : await app.client.patiently({ type: "qr", text }, "qr_code").catch(() => null);
    if (made) codes.set(text, made.rows);
    app.redraw();
  }
  // A sheet of cards has hundreds, and a server makes few at a time.
  const onmount = () => (fetching = fetching.then(fetch));
  const rows = codes.get(text) ?? [];
  const runs = rows.flatMap((row, y) =>
    Array.from(row.matchAll(/1+/g), (run) => `M${run.index} ${y}h${run[0].length}v1H${run.index}z`),
  );
  const size = rows.length + 2 * QUIET_ZONE;
  const viewBox = `${-QUIET_ZONE} ${-QUIET_ZONE} ${size} ${size}`;
  return h(
    "svg.qr",
    { key: text, onmount, viewBox, role: "img", "aria-label": "QR code of the link" },
    h("path", { d: runs.join("") }),
  );
}

/** @param {App} app @param {string} text */
export async function copy(app, text) {
  let copied = true;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Plain http has no clipboard. The old command works, in Safari only on a selection that no dialog covers.
    const focused = /** @type {HTMLElement | null} */ (document.activeElement);
    const box = Object.assign(document.createElement("textarea"), { value: text, readOnly: true });
    box.className = "unseen";
    (document.querySelector("dialog[open]") ?? document.body).append(box);
    box.focus({ preventScroll: true });
    box.setSelectionRange(0, text.length);
    copied = document.execCommand("copy");
    box.remove();
    focused?.focus({ preventScroll: true });
  }
  app.tell(copied ? "Copied." : "This browser will not copy for a page: select the link and copy it.");
}

/** @param {string} name @param {BlobPart[]} parts */
export function saveFile(name, parts, type = "") {
  const href = URL.createObjectURL(new Blob(parts, { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

/** @param {App} app @param {{watch: Uint8Array}} what a race or an event */
export const watchLink = (app, { watch }) =>
  watch.length > 0 && button("Copy a link to watch", () => copy(app, inviteLink(app, watch)));

/** A tunnel's links change, so a friend may need theirs again. @param {App} app @param {Wire.RaceView} race */
export const seatLink = (app, { join }) =>
  app.client.welcome?.mine &&
  join.length > 0 &&
  button("Copy the players' link", () => copy(app, inviteLink(app, join)));

let sharing = false;

/** It shares the game that I am at, on my own machine's server. A refusal stays in view, as it may hold a command.
 * @param {App} app @param {string} label @param {boolean} internet */
function shareButton(app, label, internet) {
  async function share() {
    sharing = true;
    const outcome = await app.client.ask({ type: "share", internet }).catch(asRefusal);
    sharing = false;
    if (outcome instanceof Refusal)
      app.ask("That did not work", () => h("p.lines", capital(outcome.message)));
    app.redraw();
  }
  return button(label, share, { disabled: sharing });
}

/** @param {App} app @param {string} label @param {string} url */
export function shareBox(app, label, url) {
  const select = (/** @type {FocusEvent} */ event) => /** @type {HTMLInputElement} */ (event.target).select();
  const local = /^https?:\/\/(127\.|localhost|\[::1\])/.test(url);
  return h(
    ".share",
    qrCode(app, url),
    h(
      ".stack",
      field(label, h("input", { readonly: true, value: url, onfocus: select })),
      actions(
        button("Copy link", () => copy(app, url)),
        // Closing the share sheet rejects, and needs no word.
        "share" in navigator && button("Share", () => navigator.share({ url }).catch(() => {})),
      ),
      local && h("small", "This link works only on this machine."),
      local &&
        app.client.welcome?.mine &&
        app.page.followsRace &&
        actions(shareButton(app, "On my network", false), shareButton(app, "On the internet", true)),
    ),
  );
}

/** The link is made afresh for each draw, since sharing a personal server changes it while the dialog is open.
 * @param {App} app @param {string} title @param {string} words @param {string} label @param {Uint8Array} code
 * @param {string} [ending] @param {(link: string) => Child} [more] */
export function showInvite(app, title, words, label, code, ending = "", more = () => null) {
  app.ask(title, () => {
    const link = inviteLink(app, code) + ending;
    return [h("p", words), shareBox(app, label, link), more(link)];
  });
}
