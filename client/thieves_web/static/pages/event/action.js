/** One of an organiser's actions: asking for its fields, confirming it, and sending it. */

import { myZone } from "../../client/words.js";
import { h, submitted } from "../../parts/dom.js";
import { changedValues, control } from "../../parts/fields.js";
import { inviteLink, shareBox } from "../../parts/share.js";
import { button, once, select } from "../../parts/widgets.js";
import { standingsOf } from "./words.js";

/** @import {App} from "../../app.js" */

/** @param {string} text @param {string} name */
export const about = (text, name) => (name ? text.replaceAll("{name}", () => name) : text);

/** A refusal leaves the form open, with what was typed.
 * @param {App} app @param {string} event @param {Wire.Action} action @param {string} entrant */
export function begin(app, event, action, entrant) {
  const others = standingsOf(app.client.state).rows.filter((row) => row.name !== entrant);
  let [tables, known] = [1, action];

  const send = once(async (/** @type {HTMLFormElement | undefined} */ form) => {
    const values = { ...action.sends, ...changedValues(form, action.fields) };
    const was = Object.fromEntries(
      known.fields.filter((it) => it.name in values).map((it) => [it.name, it.value]),
    );
    const reply = await app.send({
      type: "act",
      event,
      action: action.name,
      entrant,
      values,
      was,
      zone: myZone(),
    });
    // Having been told of another organiser's change, I may mean to replace it.
    known = app.client.state.latest.actions?.actions.find((it) => it.name === action.name) ?? action;
    if (!reply) return;
    app.dismiss();
    const passes = reply.type === "passes" ? reply.passes : [];
    const links = () => passes.map((it) => shareBox(app, `For ${it.name}`, inviteLink(app, it.code)));
    if (passes.length) app.ask("Invite", links);
    if (action.done) app.tell(about(action.done, entrant));
  });

  /** @param {Wire.Field} it */
  function draw(it) {
    const names = others
      .filter((row) => it.kind === "entrant" || row.attendance === "in")
      .map((row) => row.name);
    if (it.kind === "entrant") return control({ ...it, kind: "choice", choices: names });
    if (it.kind !== "tables") return control(it);
    const table = (/** @type {number} */ n) =>
      [`Table ${n}`, "Against (nobody is a bye)"].map((label) =>
        select(label, ["", ...names], "", undefined, it.name),
      );
    const all = Array.from({ length: tables }, (_, n) => table(n + 1));
    return h(
      ".stack",
      all,
      button("Another table", () => tables++),
      h("small", it.help),
    );
  }

  if (!action.fields.length && !action.confirm) return send(undefined);
  app.ask(about(action.label, entrant), () =>
    h(
      "form.stack",
      { onsubmit: submitted((_, form) => send(form)) },
      action.fields.map(draw),
      action.confirm && h("p", about(action.confirm, entrant)),
      h("button.button.primary", action.confirm ? "Yes" : "Confirm"),
    ),
  );
}
