/** Handing a link to someone: to copy, to share and to scan. */

import { spellInvite } from "../protocol/invites.js";
import { h } from "./dom.js";
import { actions, button, field } from "./widgets.js";

/** @import {App} from "../app.js" */

const QUIET_ZONE = 3;
/** By text. @type {Map<string, string[]>} */
const codes = new Map();

/** @param {App} app @param {string} fragment */
export const linkTo = (app, fragment) => `${app.client.welcome?.site || location.origin}/#${fragment}`;

/** @param {App} app @param {Uint8Array} code */
export const inviteLink = (app, code) =>
  linkTo(app, spellInvite(/** @type {Wire.Welcome} */ (app.client.welcome).address, code));

/** @param {App} app @param {string} text */
export function qrCode(app, text) {
  const onmount = () =>
    codes.has(text) ||
    app.client.submit(
      { type: "qr", text },
      (it) => "type" in it && it.type === "qr_code" && codes.set(text, it.rows),
    );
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
    // Plain http has no clipboard, but the old command still works.
    /** @param {ClipboardEvent} event */
    const fill = (event) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", fill);
    copied = document.execCommand("copy");
    document.removeEventListener("copy", fill);
  }
  app.tell(copied ? "Copied." : "This browser will not copy for a page: select the link and copy it.");
}

/** @param {App} app @param {{watch: Uint8Array}} what a race or an event */
export const watchLink = (app, { watch }) =>
  watch.length > 0 && button("Copy a link to watch", () => copy(app, inviteLink(app, watch)));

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
      local && h("small", "This link works only on this machine. To let others in, start with --lan."),
    ),
  );
}
