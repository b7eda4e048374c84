/** The small pieces that pages are made of. */

import { changed, h } from "./dom.js";
import { icon } from "./icons.js";

/** @import {Child, Props} from "./dom.js" */
/** @import {IconName} from "./icons.js" */

/** @param {string} label @param {(tap: PointerEvent) => unknown} onclick @param {Props} [props] */
export const button = (label, onclick, props) =>
  h("button.button", { type: "button", onclick, ...props }, label);

/** @param {string} label @param {() => unknown} onclick @param {Props} [props] */
export const primary = (label, onclick, props) => button(label, onclick, { class: "primary", ...props });

/** `act`, made to ignore a second tap while the first is being answered.
 * @template {unknown[]} T @param {(...given: T) => unknown} act */
export function once(act) {
  let busy = false;
  return async (/** @type {T} */ ...given) => {
    if (busy) return;
    busy = true;
    try {
      await act(...given);
    } finally {
      busy = false;
    }
  };
}

/** @param {string} label @param {string} href @param {Props} [props] */
export const linkButton = (label, href, props) => h("a.button", { href, ...props }, label);

/** @param {IconName} name @param {string} label @param {() => unknown} onclick @param {Props} [props] */
export const iconButton = (name, label, onclick, props) =>
  h(
    "button.icon-button",
    { type: "button", "aria-label": label, title: label, onclick, ...props },
    icon(name),
  );

/** An icon over its label. @param {IconName} name @param {string} label @param {() => unknown} onclick @param {Props} [props] */
export const tool = (name, label, onclick, props) =>
  h("button.tool", { type: "button", onclick, ...props }, icon(name), h("span", label));

/** @param {string} title @param {...Child} content */
export const panel = (title, ...content) => h("section.panel", title && h("h2", title), content);

/** @param {...Child} buttons */
export const actions = (...buttons) => h(".actions", buttons);

/** @param {string} title @param {...Child} content */
export const fold = (title, ...content) => h("details", h("summary", title), h(".stack", content));

/** @param {Child[]} items @param {string} [selector] @param {Props} [props] */
export function list(items, selector = "ul.bullets", props = {}) {
  const lines = items.map((it) => h("li", it));
  return h(selector, props, lines);
}

/** A control under its label. @param {string} label @param {Child} control */
export const field = (label, control) => h("label.field", h("span", label), control);

/**
 * @param {string} label @param {(string | (string | number)[])[]} options each a value, or a value and its words
 * @param {string | number} chosen @param {(value: string) => void} [choose] @param {string} [name] in a form
 */
export function select(label, options, chosen, choose, name) {
  const pairs = options.map((it) => (Array.isArray(it) ? it : [it, it]));
  const items = pairs.map(([value, words]) => h("option", { value, selected: value === chosen }, words));
  return field(label, h("select", { name, onchange: choose && changed(choose) }, items));
}

/** @param {Wire.GameInfo[]} games @param {string} chosen @param {(name: string) => void} choose */
export function selectGame(games, chosen, choose) {
  const options = games.map((it) => [it.name, it.title]);
  return select("Game", options, chosen, choose, "game");
}

/** @param {string} label @param {Props} props */
export const checkbox = (label, props) => h("label.check", h("input", { type: "checkbox", ...props }), label);

/** @template {string} T @param {T[]} names @param {T} chosen @param {(name: T) => void} choose */
export const tabs = (names, chosen, choose) =>
  h(
    ".tabs",
    names.map((name) =>
      h("button", { "aria-pressed": String(name === chosen), onclick: () => choose(name) }, name),
    ),
  );

/** Nothing if there are no entries. @param {string} title @param {Child[] | undefined} entries
 * @param {boolean} [more] whether some are left out */
export const entryList = (title, entries, more) =>
  Boolean(entries?.length) &&
  panel(title, h("ul.entries", entries), more && h("p.faint", "There are more than are listed here."));

/** @param {Child} title @param {Child[]} details */
function entryWords(title, details) {
  const lines = details.map((it) => h("small", it));
  return h("span", h("strong", title), lines);
}

/** A line of a list that leads somewhere. @param {string} href @param {Child} title @param {string} detail @param {string} verb */
export const entry = (href, title, detail, verb) =>
  h("li", h("a.entry", { href }, entryWords(title, [detail]), h("em", verb, icon("next"))));

/** A line of a list with a control at its end.
 * @param {Child} title @param {Child[]} details @param {Child} control @param {Props} [props] */
export const controlEntry = (title, details, control, props = {}) =>
  h("li.entry", props, entryWords(title, details), control);

/** Someone's name may run right to left, and must not turn the words around it. @param {string} name */
export const person = (name) => h("bdi", name);

/** @param {string} name */
export const profileLink = (name) => h("a", { href: `#/profile/${encodeURIComponent(name)}` }, person(name));
