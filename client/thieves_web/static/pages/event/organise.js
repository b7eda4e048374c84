/** An organiser's panel. It draws the server's list of actions, and knows none of them by name. */

import { h, submitted } from "../../parts/dom.js";
import { inviteLink, shareBox } from "../../parts/share.js";
import { actions, button, field, panel, select } from "../../parts/widgets.js";
import { standingsOf } from "./words.js";

/** @import {App} from "../../app.js" */

/** @param {string} text @param {string} name */
const about = (text, name) => (name ? text.replaceAll("{name}", () => name) : text);

/** Returns its view. @param {App} app */
export function organisePanel(app) {
  const { state } = app.client;
  let chosen = -1;
  return (/** @type {Wire.EventView} */ view) => {
    const sent = state.latest.actions;
    if (!view.organiser || sent?.event !== view.event) return null;
    const { rows } = standingsOf(state);
    const name = rows.find((row) => row.entrant === chosen)?.name ?? "";
    /** @param {(action: Wire.Action) => unknown} wanted */
    const buttons = (wanted, name = "") =>
      sent.actions.filter(wanted).map((it) => {
        const props = { key: it.name, class: it.leads && "primary" };
        return button(about(it.label, name), () => begin(app, view.event, it, name), props);
      });
    const entrants = [[-1, "Choose one"], ...rows.map((row) => [row.entrant, row.name])];
    const choose = (/** @type {string} */ value) => (chosen = Number(value));
    const invite = () => app.ask("Invite", () => shareBox(app, "For players", inviteLink(app, view.join)));
    const more = [
      actions(
        button("Invite players", invite),
        buttons((it) => !it.leads && !it.entrants),
      ),
      select("Entrant", entrants, chosen, choose),
      actions(buttons((it) => it.entrants?.includes(chosen), name)),
    ];
    const all = h("details", h("summary", "All actions"), h(".stack", more));
    return panel("Organise", actions(buttons((it) => it.leads)), all);
  };
}

/** A refusal leaves the form open, with what was typed.
 * @param {App} app @param {string} event @param {Wire.Action} action @param {string} entrant */
function begin(app, event, action, entrant) {
  const others = standingsOf(app.client.state).rows.filter((row) => row.name !== entrant);
  let [tables, busy] = [1, false];

  /** @param {FormData} form */
  async function send(form) {
    const values = { ...action.sends };
    for (const { name, value } of action.fields) {
      const given = form.getAll(name).join("\n");
      if (given !== value) values[name] = given;
    }
    const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
    busy = true;
    const reply = await app.attempt(
      app.client.ask({ type: "act", event, action: action.name, entrant, values, zone }),
    );
    busy = false;
    if (!reply) return;
    app.dismiss();
    const passes = reply.type === "passes" ? reply.passes : [];
    const links = () => passes.map((it) => shareBox(app, `For ${it.name}`, inviteLink(app, it.code)));
    if (passes.length) app.ask("Invite", links);
    if (action.done) app.tell(about(action.done, entrant));
  }

  /** @param {Wire.Field} field */
  function control({ name, label, kind, choices, value, optional }) {
    /** @param {string} label @param {readonly string[]} words */
    function oneOf(label, words) {
      const options = words.map((it) => [it, it]);
      return select(label, options, value, undefined, name);
    }
    const names = others.filter((it) => kind === "entrant" || it.attendance === "in").map((it) => it.name);
    if (kind === "text") return field(label, h("input", { name, value, required: !optional }));
    if (kind !== "tables") return oneOf(label, kind === "choice" ? choices : names);
    const table = (/** @type {number} */ n) => [
      oneOf(`Table ${n}`, ["", ...names]),
      oneOf("Against (nobody is a bye)", ["", ...names]),
    ];
    return [Array.from({ length: tables }, (_, n) => table(n + 1)), button("Another table", () => tables++)];
  }

  if (!action.fields.length && !action.confirm) return send(new FormData());
  app.ask(about(action.label, entrant), () =>
    h(
      "form.stack",
      { onsubmit: submitted((_, form) => busy || send(new FormData(form))) },
      action.fields.map((it) => h(".stack", control(it), it.help && h("small", it.help))),
      action.confirm && h("p", about(action.confirm, entrant)),
      h("button.button.primary", action.confirm ? "Yes" : "Confirm"),
    ),
  );
}
