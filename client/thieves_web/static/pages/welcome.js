/** Signing in, and asking a newcomer for a name. */

import { cardArt } from "../board/art.js";
import { Client, serverUrl } from "../client/client.js";
import { identityFor, keepName, usualName } from "../client/identity.js";
import { isLasting } from "../client/storage.js";
import { h, submitted } from "../parts/dom.js";
import { heading } from "../parts/frame.js";
import { field } from "../parts/widgets.js";
import { parseCard } from "../protocol/cards.js";
import { asRefusal, Refusal } from "../protocol/errors.js";
import { MAX_NAME } from "../protocol/generated.js";
import { featuredRace } from "./featured.js";
import { advised, askInButton } from "./trouble.js";

/** @import {App, Opener, Page} from "../app.js" */
/** @import {Child} from "../parts/dom.js" */

const PITCH = "Forty Thieves solitaire, head to head. The same deal, the same clock: most cards home wins.";
const PRIVATE = "To join, open an invite from whoever runs it. If you are a member already, give your name.";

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
    if (!name) return frontPage(app);
    if (!app.connected || app.client.welcome?.name !== name) {
      const refusal = await signIn(app, name).catch(asRefusal);
      if (refusal && needsAnotherName(refusal)) return frontPage(app, refusal);
      if (refusal) throw refusal;
    }
    return open(app, ...groups);
  };

/** Connects with no name, to watch. One is asked for when a request needs it.
 * @param {App} app @param {Uint8Array} [code] the invite in hand */
export async function lookIn(app, code) {
  await app.connect({ code });
  /** A connection of its own tries the name, so that a refusal leaves me watching. @param {string} name */
  async function claim(name) {
    const identity = identityFor(name, code);
    const client = new Client(serverUrl(), identity, () => {});
    await client.ask({ type: "ping" }).finally(() => client.close());
    keepName(client.welcome?.name ?? name, identity);
    return identity;
  }
  app.client.askName = async () => {
    // Another tab may have been given one meanwhile.
    const known = usualName() && (await claim(usualName()).catch(() => null));
    const form = nameForm(app, { verb: "Go on" }, claim);
    return known || app.interrupt("What shall we call you?", (answer) => form(".stack", answer));
  };
}

/** For a page that only shows something: a newcomer sees it with no name. @param {Opener} open @returns {Opener} */
export const anyone =
  (open) =>
  async (app, ...groups) => {
    if (usualName()) return named(open)(app, ...groups);
    if (!app.connected || !app.client.welcome) await lookIn(app);
    return open(app, ...groups);
  };

/** The name field, beside a race. That has its own connection, which a private server refuses.
 * @param {App} app @param {Refusal} [refusal] @returns {Page} */
function frontPage(app, refusal) {
  /** @type {Client | undefined} */
  let client;
  const isPrivate = () => client?.error?.code === "private";
  const form = nameForm(app, { verb: "Play", refusal, isPrivate }, (name) => signIn(app, name));
  const featured = featuredRace(app);
  const shown = () => (client?.error ? null : client?.state.latest.lists?.featured);
  return {
    start() {
      client = new Client(serverUrl(), {}, (reply) => {
        if (reply?.type === "welcome")
          client?.submit({ type: "follow_lists", lists: ["featured"] }, () => {});
        else if (reply?.type !== "pong") app.redraw();
      });
    },
    close: () => client?.close(),
    view: () => [
      h(
        ".front",
        { class: shown()?.race && "watchable" },
        h(
          ".stack",
          isPrivate() ? hero("This server is private", PRIVATE) : hero("Race at solitaire", PITCH),
          form(".panel.narrow", () => app.route()),
        ),
        client && featured(shown(), client),
      ),
    ],
  };
}

/**
 * @param {App} app
 * @param {{title: string, detail: string, verb: string, name?: string, code?: Uint8Array, refusal?: Refusal}} terms
 * @param {() => void} then
 * @returns {Page}
 */
export function namePage(app, terms, then) {
  const form = nameForm(app, terms, (name) => signIn(app, name, terms.code));
  return { view: () => [hero(terms.title, terms.detail), form(".panel.narrow", then)] };
}

/** Returns what draws it, which is given the form's classes and what to do with the outcome of `claim`.
 * @template T @param {App} app @param {{verb: string, name?: string, refusal?: Refusal, isPrivate?(): boolean}} terms
 * @param {(name: string) => Promise<T>} claim rejects with a Refusal */
function nameForm(app, { verb, name, refusal, isPrivate }, claim) {
  let problem = refusal;
  let busy = false;
  let tried = refusal?.fields.name ?? usualName();
  /** @param {(outcome: T) => unknown} then */
  const enter = (then) =>
    submitted(async (fields) => {
      if (busy) return;
      const { page } = app;
      busy = true;
      tried = fields.name;
      const outcome = await claim(fields.name).catch(asRefusal);
      busy = false;
      problem = outcome instanceof Refusal ? outcome : undefined;
      if (!(outcome instanceof Refusal) && app.page === page) then(outcome);
      app.redraw();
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
  /** @param {string} classes @param {(outcome: T) => unknown} then */
  return (classes, then) =>
    h(
      `form${classes}`,
      { onsubmit: enter(then) },
      field("Name", input),
      problem && h("p.warning", { role: "alert" }, advised(problem)),
      h("button.button.primary", busy ? "One moment…" : verb),
      problem && askInButton(app, problem, tried),
      storageWord() || (!isPrivate?.() && h("p.faint", "There is no sign-up: this browser remembers you.")),
    );
}
