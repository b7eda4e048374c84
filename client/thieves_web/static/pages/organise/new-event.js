/** The form for a new event. The server gives its fields, and says how long the event would take. */

import { recall, remember } from "../../client/storage.js";
import { myZone, sentence } from "../../client/words.js";
import { h, submitted } from "../../parts/dom.js";
import { changedValues, control } from "../../parts/fields.js";
import { heading } from "../../parts/frame.js";
import { fold, once } from "../../parts/widgets.js";
import { randomBytes } from "../../protocol/bytes.js";
import { asRefusal } from "../../protocol/errors.js";

/** @import {App, Page} from "../../app.js" */

const DRAFT = "draft:event";

/** @param {App} app @returns {Promise<Page>} */
export async function open(app) {
  const { client } = app;
  /** It is stored, so that a reload or a call to my game loses nothing. @type {Record<string, string>} */
  const earlier = recall(DRAFT, {});
  const draft = (values = earlier) =>
    client.ask({ type: "draft_event", values, zone: myZone() }, "event_form");
  let form = await draft();
  let refused = "";
  const [fields, key] = [[...form.fields, ...form.more], randomBytes(16)];

  /** @param {Event} event */
  function keep({ currentTarget }) {
    const values = changedValues(/** @type {HTMLFormElement} */ (currentTarget), fields);
    remember(DRAFT, values);
    refused = "";
    return values;
  }

  /** @param {Event} event */
  async function estimate(event) {
    form = await draft(keep(event)).catch(() => form);
    app.redraw();
  }

  const create = once(async (/** @type {HTMLFormElement} */ filled) => {
    const values = changedValues(filled, fields);
    const made = await client
      .ask({ type: "create_event", values, zone: myZone(), key }, "created")
      .catch(asRefusal);
    app.redraw();
    refused = "code" in made ? made.message : "";
    if ("code" in made) return;
    remember(DRAFT, {});
    app.go(`/event/${made.event}`, { replace: true });
  });

  /** @param {Wire.Field[]} some */
  const controls = (some) =>
    h(
      ".form-grid",
      some.map((it) => control(it, earlier[it.name])),
    );
  return {
    view() {
      const problem = refused || form.problem;
      return [
        h(
          "form.panel.medium",
          { onsubmit: submitted((_, filled) => create(filled)), oninput: keep, onchange: estimate },
          heading("New event"),
          controls(form.fields),
          fold("More options", controls(form.more)),
          // One element holds either sentence, so that the button does not move under a finger.
          h(
            "p.news.forecast",
            { role: "status", class: problem && "warning" },
            problem ? sentence(problem) : form.length,
          ),
          h("button.button.primary", "Create"),
        ),
      ];
    },
  };
}
