/** One name on several devices: adding one, keeping a way back, and signing one out. */

import { usualName } from "../client/identity.js";
import { day, spellTime, timeOfDay } from "../client/words.js";
import { heading } from "../parts/frame.js";
import { showInvite } from "../parts/share.js";
import { actions, button, controlEntry, entryList, linkButton, primary } from "../parts/widgets.js";
import { MAX_NAME } from "../protocol/generated.js";
import { storageWord } from "./welcome.js";

/** @import {App, Page} from "../app.js" */

/** @param {number} seconds */
const when = (seconds) => `${day(seconds)}, ${timeOfDay(seconds)}`;

/** @param {Wire.Device} it */
const labelOf = (it) => (it.link ? "Sign-in link" : it.label || "A device");

/** @param {App} app @returns {Promise<Page>} */
export async function open(app) {
  const { client } = app;
  const first = await client.ask({ type: "list_devices" }, "devices");
  const devices = () => (app.lists.devices ?? first).devices;

  /** @param {Wire.Device} it */
  function askSignOut(it) {
    const signOut = () => app.send({ type: "sign_out_device", device: it.device });
    const words = it.link ? "The link will stop working." : "It will need a sign-in link to come back.";
    const others = devices()
      .filter((other) => it.takes?.includes(other.device))
      .map(labelOf);
    const also = others.length ? ` What it let in goes with it: ${others.join(", ")}.` : "";
    const verb = it.link ? "Revoke" : "Sign out";
    const question = `${verb} ${it.link ? "this link" : it.label}?`;
    app.confirm(question, words + also, verb, signOut);
  }

  /** @param {Wire.Device} it */
  const row = (it) =>
    controlEntry(
      labelOf(it),
      [
        it.this ? "This device" : it.used > 0 && `Last signed in ${when(it.used)}`,
        it.added > 0 && `Added ${when(it.added)}`,
      ],
      button(it.link ? "Revoke" : "Sign out", () => askSignOut(it)),
      { key: it.device },
    );
  return {
    lists: ["devices"],
    view: () => [
      heading(
        "My devices",
        "Browsers forget: Safari does after about a week. A sign-in link brings your name back.",
      ),
      actions(
        primary("Add a device", () => showSignInLink(app, false)),
        button("Make a sign-in link to keep", () => showSignInLink(app, true)),
        linkButton("Let a device in by its code", "#/let-in"),
        !client.welcome?.private && button("Change my name", () => askNewName(app)),
      ),
      entryList("Signed in", devices().map(row)),
      storageWord(),
    ],
  };
}

/** @param {App} app */
function askNewName(app) {
  const note = "Your devices, ratings and history stay yours.";
  const line = { label: "New name", value: usualName(), maxlength: MAX_NAME, note };
  app.prompt("Change my name", line, "Change it", async (name) => {
    if (await app.send({ type: "rename", name })) app.go("/");
  });
}

/** @param {App} app @param {boolean} keep */
export async function showSignInLink(app, keep) {
  const made = await app.send({ type: "link_device", keep }, "code");
  if (!made) return;
  const words = keep
    ? "Keep it somewhere safe, such as in a message to yourself: whoever has it can play as you, until you revoke it or sign this device out. It is shown only now."
    : `Open it on your other device. It works once, within ${spellTime(made.lasts)}.`;
  showInvite(app, keep ? "A sign-in link to keep" : "Add a device", words, "Sign-in link", made.code);
}
