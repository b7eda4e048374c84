/** The controls for fields that the server describes, and reading them back. */

import { h } from "./dom.js";
import { field, select } from "./widgets.js";

const PICKERS = { moment: "datetime-local", day: "date" };

/** @param {Wire.Field} it @param {string} [typed] in place of its own value */
export function control(it, typed = it.value) {
  const { name, label, kind, choices, words } = it;
  const type = kind === "moment" || kind === "day" ? PICKERS[kind] : null;
  const value = typed === "none" ? "" : type ? typed.replace(" ", "T") : typed;
  const options = choices.map((choice, at) => [choice, words[at] ?? choice]);
  return h(
    ".described",
    kind === "choice"
      ? select(label, options, typed, undefined, name)
      : field(
          label,
          h("input", {
            name,
            type,
            value,
            required: !it.optional && !it.value,
            autocomplete: "off",
            list: choices.length > 0 && `${name}-choices`,
          }),
        ),
    kind === "text" &&
      choices.length > 0 &&
      h(
        "datalist",
        { id: `${name}-choices` },
        choices.map((value) => h("option", { value })),
      ),
    it.help && h("small", it.help),
  );
}

/** Only those that differ, so that nothing that another organiser has just changed is put back.
 * @param {HTMLFormElement | undefined} form @param {Wire.Field[]} fields */
export function changedValues(form, fields) {
  const data = new FormData(form);
  const typed = fields.map(({ name, kind, value }) => {
    const text = data.getAll(name).join("\n");
    return [
      name,
      (kind === "moment" ? text.replace("T", " ") : text) || (value === "none" ? value : ""),
      value,
    ];
  });
  return Object.fromEntries(typed.filter(([, text, value]) => text !== value));
}
