/** Opening a link: it shows what it opens, and one action accepts it. */

import { forgetName, nameKey, usualName } from "../client/identity.js";
import { sentence } from "../client/words.js";
import { h } from "../parts/dom.js";
import { button, linkButton, primary } from "../parts/widgets.js";
import { asRefusal, Refusal } from "../protocol/errors.js";
import { codeOf } from "../protocol/invites.js";
import { enter, followed } from "./followed.js";
import { fetched } from "./later.js";
import { hero, lookIn, named, namePage, needsAnotherName, signIn } from "./welcome.js";

/** @import {App, Page} from "../app.js" */
/** @import {Child} from "../parts/dom.js" */

/** Any other refusal may pass, and an invite that has been used could not give the name back. */
const NOT_MY_SECRET = ["name-taken", "name-listed", "private", "signed-out"];

/** A title for when the server gives none, what accepting does, and the button's words.
 * @type {Record<Wire.Invitation["opens"], [string, string, string]>} */
const OFFERS = {
  race: [
    "A race",
    "You are invited to race: the same deal for everyone, and most cards home wins.",
    "Take my seat",
  ],
  "race-watch": ["A race", "You are invited to watch.", "Watch"],
  event: ["An event", "You are invited to play. You will be taken from round to round.", "Enter"],
  "event-watch": ["An event", "You are invited to watch.", "Watch"],
  "event-organise": ["An event", "This makes you an organiser.", "Accept"],
  server: ["Welcome to Thieves", "You are invited to this server.", "Come in"],
  identity: ["Sign in", "This link signs this device in.", "Sign in"],
};

const MEMBER = ["Welcome to the club", "This link is yours alone. It signs this device in.", "Sign in"];
const CHALLENGE = [
  "A challenge",
  "You are challenged to play this deal once, whenever you like. Most cards home wins.",
  "Accept",
];

/** @param {App} app @param {string} fragment @returns {Promise<Page>} */
export async function invite(app, fragment) {
  const code = codeOf(fragment);
  const invitation = await peekAsMe(app, code);
  const { opens, name, names, title, challenge, club } = invitation;
  const view = /\bview=(scoreboard|wall)/i.exec(fragment)?.[1].toLowerCase();
  if (view && opens !== "identity" && opens !== "server") {
    await watchUnattended(app, code, view === "wall" && opens.startsWith("event"));
    return view === "wall" && app.client.state.event
      ? (await fetched(app, import("./event/wall.js"))).wall(app)
      : (await fetched(app, import("./scoreboard.js"))).scoreboard(app);
  }

  async function arrive() {
    if (opens === "server" || opens === "identity") app.go("/", { replace: true });
    else if (opens.endsWith("watch")) app.go(`/watch/${fragment}`, { replace: true });
    else await app.open(() => enter(app, { type: "join", code }));
  }
  /** @returns {Page} */
  function arriving() {
    arrive();
    return { view: () => null };
  }
  const [untitled, detail, verb] = names.length
    ? MEMBER
    : challenge && opens === "race"
      ? CHALLENGE
      : OFFERS[opens];
  const terms = { title: title || (club ? `Welcome to ${club}` : untitled), detail, verb, name, code };
  const askName = (/** @type {Refusal | undefined} */ refusal) =>
    namePage(app, { ...terms, refusal }, arrive);
  if (invitation.refusal) return noSeat(app, invitation, fragment, () => askName(undefined));
  // A member who has been renamed is still the one that their invite is for.
  const known = names.some((it) => nameKey(it) === nameKey(usualName()));
  const mine = opens === "identity" && !known ? name : usualName();
  if (!mine && opens.endsWith("watch")) return arriving();
  if (!mine) return askName(undefined);

  /** @returns {Promise<Page>} */
  async function accept() {
    // A secret that has been signed out must not be let back in, so the link gets a fresh one.
    const without = opens === "identity" ? await signIn(app, mine).catch(asRefusal) : undefined;
    if (without && NOT_MY_SECRET.includes(without.code)) forgetName(mine);
    const refusal = await signIn(app, mine, code).catch(asRefusal);
    if (refusal && needsAnotherName(refusal)) return askName(refusal);
    if (refusal) throw refusal;
    return arriving();
  }
  // A member's link, which alone has `names`, comes by mail. A mail scanner may run this page, and must not
  // use the link up, so a new browser is asked first.
  const unasked = usualName() ? nameKey(usualName()) === nameKey(mine) : !names.length;
  if (opens === "identity" && unasked) return accept();
  return offer(terms.title, detail, [
    usualName() && h("p", `You are ${usualName()}${opens === "identity" ? " here now" : ""}.`),
    primary(opens === "identity" ? `${verb} as ${names.at(-1) ?? name}` : verb, () => app.open(accept)),
    button("No, thanks", () => app.go("/")),
  ]);
}

/** @param {string} title @param {string} detail @param {Child} choices @returns {Page} */
const offer = (title, detail, choices) => ({
  view: () => [hero(title, detail), h(".panel.narrow", choices)],
});

/** @param {App} app @param {Wire.Invitation} invitation @param {string} fragment @param {() => Page} askName */
function noSeat(app, { title, refusal, reason }, fragment, askName) {
  async function look() {
    await (usualName() ? signIn(app, usualName(), codeOf(fragment)) : lookIn(app, codeOf(fragment)));
    return watch(app, fragment);
  }
  const held = refusal !== "cancelled";
  return offer(title, sentence(reason), [
    held && primary(refusal === "over" ? "See the result" : "Watch", () => app.open(look)),
    held && !usualName() && button("I am one of its players", () => app.open(askName)),
    button("Go to the home page", () => app.go("/")),
  ]);
}

/** @param {string} what a public race's ID, or an invite @returns {{race?: string, code?: Uint8Array}} */
const target = (what) => (/^\w{12}$/.test(what) ? { race: what } : { code: codeOf(what) });

/** A newcomer watches with no name. @param {App} app @param {string} what */
export async function watchRoute(app, what) {
  if (usualName()) return named(watch)(app, what);
  await lookIn(app, target(what).code);
  return watch(app, what);
}

/** @param {App} app @param {string} what */
async function watch(app, what) {
  const answer = await app.client.ask({ type: "watch", ...target(what) }).catch(asRefusal);
  if (!(answer instanceof Refusal)) return followed(app);
  if (answer.code !== "own-race") throw answer;
  const seat = linkButton("Take my seat", `#/race/${answer.fields.race}`, { class: "primary" });
  return offer("This is your own race", "You cannot watch it while you are in it.", seat);
}

/** Where a newcomer would get no seat, I may have one already. @param {App} app @param {Uint8Array} code */
async function peekAsMe(app, code) {
  const found = await peek(app, code);
  if (!found.refusal || !usualName() || app.client.welcome?.name === usualName()) return found;
  return (await signIn(app, usualName()).catch(asRefusal)) ? { ...found, refusal: "" } : peek(app, code);
}

/** @param {App} app @param {Uint8Array} code */
async function peek(app, code) {
  if (!app.connected) await app.connect(null);
  const { client } = app;
  try {
    return await client.ask({ type: "peek", code }, "invitation");
  } finally {
    // A server soon hangs up on whoever does not sign in, and a newcomer may take their time.
    if (!client.welcome) client.close();
  }
}

/** A display has nobody to type a name. Without one it also takes nothing from a racer in the next tab.
 * @param {App} app @param {Uint8Array} code @param {boolean} withoutBoards */
async function watchUnattended(app, code, withoutBoards) {
  const follow = () => app.client.ask({ type: withoutBoards ? "follow_event" : "watch", code });
  const refusal = await lookIn(app, code).then(follow).catch(asRefusal);
  if (!(refusal instanceof Refusal)) return;
  if (!usualName()) throw refusal;
  await signIn(app, usualName(), code).then(follow);
}
