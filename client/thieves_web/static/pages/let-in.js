/** Letting in a device that has lost its name, by the code that its owner tells me. */

import { h, submitted } from "../parts/dom.js";
import { heading } from "../parts/frame.js";
import { field } from "../parts/widgets.js";

/** @import {App, Page} from "../app.js" */

/** @param {App} app @returns {Page} */
export function open(app) {
  let done = "";
  const look = submitted(async ({ digits }, form) => {
    const asker = await app.send({ type: "let_in", digits, look: true }, "asker");
    if (!asker) return;
    const { name, device } = asker;
    const words = `${device || "A device"} asks for the name ${name}, with all its history. Allow it only if ${name} told you this code.`;
    app.confirm(`Let ${name} in?`, words, "Allow", async () => {
      if (!(await app.send({ type: "let_in", digits }))) return false;
      done = `${name} is let in.`;
      form.reset();
      return true;
    });
  });
  return {
    view() {
      const waiting = app.client.state.latest.news?.items.filter((it) => it.page === "let-in") ?? [];
      return [
        h(
          "form.panel.narrow",
          { onsubmit: look },
          heading(
            "Let someone in",
            "A browser that has lost its name asks to be let in, and is shown a code.",
          ),
          waiting.map((it) => h("p.news", it.text)),
          done && h("p.news", { role: "status" }, done),
          field(
            "Code",
            h("input", { name: "digits", inputmode: "numeric", autocomplete: "off", required: true }),
          ),
          h("button.button.primary", "Let in"),
        ),
      ];
    },
  };
}
