/** Signing in, and asking a newcomer for a name. */

import { cardArt } from "../board/art.js";
import { identityFor, keepName, standIn, usualName } from "../client/identity.js";
import { isLasting } from "../client/storage.js";
import { h, submitted } from "../parts/dom.js";
import { frame, heading } from "../parts/frame.js";
import { field } from "../parts/widgets.js";
import { parseCard } from "../protocol/cards.js";
import { asRefusal, Refusal } from "../protocol/errors.js";
import { MAX_NAME } from "../protocol/generated.js";
import { advised, askInButton } from "./trouble.js";

/** @import {App, Opener, Page} from "../app.js" */
/** @import {Child} from "../parts/dom.js" */

const PITCH = "Forty Thieves solitaire, head to head. The same deal, the same clock: most cards home wins.";

const FAN = ["AS", "TD", "JC", "QH", "KS"].map((name, index) =>
  h(
    `.card.large.suit-${name[1]}`,
    { style: { "--turn": String(index - 2) } },
    cardArt(parseCard(name), "large"),
  ),
);

/** @param {Child} title @param {Child} detail */
export const hero = (title, detail) =>
  h(".hero", h(".fan", { "aria-hidden": "true" }, FAN), heading(title, detail));

/** A word on keeping my name, where this browser cannot. */
export const storageWord = () =>
  !isLasting &&
  h(
    "p.faint",
    "This browser stores nothing, so your name lasts only as long as this tab. A sign-in link keeps it.",
  );

/** @param {Refusal} refusal */
export const needsAnotherName = ({ code }) => code === "name-taken" || code === "name-listed";

/** Rejects with a Refusal. @param {App} app @param {string} name @param {Uint8Array} [code] the invite in hand */
export async function signIn(app, name, code) {
  const identity = identityFor(name, code);
  await app.connect(identity).catch((error) => {
    const { fields } = asRefusal(error);
    throw fields.signed_out
      ? new Refusal("signed-out", "this device has been signed out", { fields })
      : error;
  });
  keepName(app.client.welcome?.name ?? name, identity);
}

/** For a page that needs my name: a newcomer is asked for it first. @param {Opener} open @returns {Opener} */
export const named =
  (open) =>
  async (app, ...groups) => {
    const name = usualName();
    const ask = (/** @type {Refusal | undefined} */ refusal) =>
      namePage(app, { title: "Race at solitaire", detail: PITCH, verb: "Play", refusal }, () => app.route());
    if (!name) return ask(undefined);
    if (!app.connected || app.client.welcome?.name !== name) {
      const refusal = await signIn(app, name).catch(asRefusal);
      if (refusal && needsAnotherName(refusal)) return ask(refusal);
      if (refusal) throw refusal;
    }
    return open(app, ...groups);
  };

/** For a page that only shows something: a newcomer sees it under a stand-in. @param {Opener} open @returns {Opener} */
export const anyone =
  (open) =>
  async (app, ...groups) => {
    if (usualName()) return named(open)(app, ...groups);
    if (!app.connected || !app.client.welcome) await app.connect(identityFor(standIn()));
    return open(app, ...groups);
  };

/**
 * @param {App} app
 * @param {{title: string, detail: string, verb: string, name?: string, code?: Uint8Array, refusal?: Refusal}} terms
 * @param {() => void} then
 * @returns {Page}
 */
export function namePage(app, { title, detail, verb, name, code, refusal }, then) {
  let problem = refusal;
  let busy = false;
  let open = true;
  let tried = refusal?.fields.name ?? usualName();
  const enter = submitted(async (fields) => {
    if (busy) return;
    busy = true;
    tried = fields.name;
    problem = (await signIn(app, fields.name, code).catch(asRefusal)) ?? undefined;
    busy = false;
    if (!problem && open) then();
  });
  const input = h("input", {
    name: "name",
    value: name,
    required: true,
    autofocus: true,
    maxlength: MAX_NAME,
    autocomplete: "nickname",
    enterkeyhint: "go",
  });
  return {
    close() {
      open = false;
    },
    view: () =>
      frame(
        app,
        hero(title, detail),
        h(
          "form.panel.narrow",
          { onsubmit: enter },
          field("Name", input),
          problem && h("p.warning", { role: "alert" }, advised(problem)),
          h("button.button.primary", busy ? "One moment…" : verb),
          problem && askInButton(app, problem, tried),
          storageWord() || h("p.faint", "There is no sign-up: this browser remembers you."),
        ),
      ),
  };
}
