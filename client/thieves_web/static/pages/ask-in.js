/** Getting my name back in a browser that has lost it: a code to tell someone, and the wait. */

import { identityFor } from "../client/identity.js";
import { recall, remember } from "../client/storage.js";
import { h, submitted } from "../parts/dom.js";
import { heading } from "../parts/frame.js";
import { field, once } from "../parts/widgets.js";
import { asRefusal } from "../protocol/errors.js";
import { MAX_NAME } from "../protocol/generated.js";
import { codeOf } from "../protocol/invites.js";
import { routeOf } from "../protocol/links.js";
import { advised } from "./trouble.js";
import { signIn } from "./welcome.js";

/** @import {App, Page} from "../app.js" */

const TRY_EVERY = 1500;
const FOR_ORGANISERS =
  "An organiser's own name is let in only from its own devices, or by its sign-in link. If those are lost too, ask whoever hosts the server to run: thieves-server reset NAME";

/** @param {App} app @returns {Page} */
export function open(app) {
  // It is stored, since a phone may close the page while its owner sends the code.
  const asking = { name: "", back: "/", digits: "", until: 0, ...recall("asking", {}) };
  let problem = "";

  const ask = once(async (/** @type {string} */ name) => {
    const { secret, device } = identityFor(name);
    await app.connect(null);
    const asked = await app.client.ask({ type: "ask_in", name, secret, device }, "asked").catch(asRefusal);
    app.client.close();
    problem = "code" in asked ? advised(asked) : "";
    if ("digits" in asked)
      remember(
        "asking",
        Object.assign(asking, { name, digits: asked.digits, until: Date.now() + asked.lasts }),
      );
    app.redraw();
  });

  const tryAgain = once(async () => {
    if (!asking.digits) return;
    const { page } = app;
    const refusal = await signIn(app, asking.name, inviteIn(asking.back)).catch(asRefusal);
    if (!refusal) remember("asking", {});
    if (!refusal && app.page === page) app.go(asking.back || "/", { replace: true });
    if (refusal && Date.now() > asking.until)
      [asking.digits, problem] = [
        "",
        "Nobody let you in before the code expired. Check the name, and ask again.",
      ];
  });

  const form = () =>
    h(
      "form.stack",
      { onsubmit: submitted((fields) => ask(fields.name)) },
      field("Name", h("input", { name: "name", value: asking.name, required: true, maxlength: MAX_NAME })),
      problem && h("p.warning", { role: "alert" }, problem),
      h("button.button.primary", "Ask"),
    );
  const code = () => [
    h("p.digits", { role: "status" }, `${asking.digits.slice(0, 3)} ${asking.digits.slice(3)}`),
    h(
      "p",
      "Tell this code to an organiser or to whoever invited you, or type it on another device where you are ",
      h("b", asking.name),
      ". This page goes on by itself once they allow it.",
    ),
    h("p.faint", "It lasts 15 minutes, and works only if the name is spelt as the server has it."),
    h("button.button", { onclick: () => (asking.digits = "") }, "Change the name"),
  ];
  return {
    start() {
      if (asking.name && !asking.digits) ask(asking.name);
      app.every(TRY_EVERY, tryAgain);
    },
    view: () => [
      h(
        ".panel.narrow",
        heading("Ask to be let in"),
        asking.digits ? code() : form(),
        h("p.faint", FOR_ORGANISERS),
      ),
    ],
  };
}

/** Someone's own server lets a friend in only with the invite that they came by. @param {string} fragment */
const inviteIn = (fragment) => (routeOf(fragment).startsWith("/") ? undefined : codeOf(routeOf(fragment)));
