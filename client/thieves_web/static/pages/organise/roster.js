/** Adding members from typed names or a file. The server reads either, and I see the result before anyone is added. */

import { recall, remember } from "../../client/storage.js";
import { counted, sentence } from "../../client/words.js";
import { changed, h, submitted } from "../../parts/dom.js";
import { actions, button, field, list, once, panel, person, primary, select } from "../../parts/widgets.js";
import { asRefusal } from "../../protocol/errors.js";
import { MAX_ROSTER_BYTES } from "../../protocol/generated.js";

/** @import {App} from "../../app.js" */

const PIECE = 32 * 1024;
const DRAFT = "draft:names";
const LABELS = { column: "Column of names", encoding: "Encoding" };
const ENCODINGS = [
  "utf-8",
  "windows-1252",
  "windows-1250",
  "windows-1251",
  "windows-1253",
  "windows-1254",
  "windows-1255",
  "windows-1256",
  "windows-1257",
  "mac-roman",
  "cp850",
  "shift_jis",
  "gb18030",
  "cp949",
  "big5",
];

/** @param {string} text */
const spelt = (text) =>
  sentence(text.replace("{column}", `“${LABELS.column}”`).replace("{encoding}", `“${LABELS.encoding}”`));

/** Several names on one line are a list, and no table. @param {string} typed */
const onLines = (typed) => (typed.trim().includes("\n") ? typed : typed.replace(/[,;]/g, "\n"));

/** Returns its view. @param {App} app @param {(roster: Wire.RosterRead) => Promise<boolean>} add */
export function adding(app, add) {
  const { client } = app;
  /** It is sent again for each other choice, since the server keeps nothing. @type {Blob} */
  let file = new Blob();
  /** @type {Wire.RosterRead | null} */
  let found = null;
  let choice = { column: "", second: "", encoding: "" };
  let [progress, problem] = ["", ""];

  /** @returns {Promise<Wire.RosterRead>} */
  async function send() {
    const data = new Uint8Array(await file.arrayBuffer());
    try {
      for (let offset = 0; offset === 0 || offset < data.length; offset += PIECE) {
        progress = `Reading… ${offset ? `${Math.round((100 * offset) / data.length)}%` : ""}`;
        await client.patiently({ type: "roster_piece", offset, data: data.subarray(offset, offset + PIECE) });
      }
      const columns = choice.column ? [choice.column, choice.second].filter(Boolean) : [];
      return await client.patiently(
        { type: "read_roster", size: data.length, columns, encoding: choice.encoding },
        "roster_read",
      );
    } catch (error) {
      // A new connection has none of the pieces that the last one was sent.
      if (asRefusal(error).code === "stale") return send();
      throw error;
    }
  }

  const read = once(async (/** @type {Blob} */ given, /** @type {typeof choice} */ chosen) => {
    [file, choice, problem] = [given, chosen, ""];
    if (file.size > MAX_ROSTER_BYTES)
      problem = `That file is too large: a roster has at most ${MAX_ROSTER_BYTES / 1024 / 1024} MB.`;
    else {
      progress = "Reading…";
      found = await send().catch((error) => {
        // A phone may fail to read a file that is in the cloud.
        problem =
          error instanceof DOMException
            ? "That file could not be opened."
            : sentence(asRefusal(error).message);
        return null;
      });
    }
    progress = "";
    app.redraw();
  });
  const begin = (/** @type {Blob} */ given) => read(given, { column: "", second: "", encoding: "" });

  const confirm = once(async () => {
    if (!found || !(await add(found))) return;
    if (!(file instanceof File)) remember(DRAFT, "");
    found = null;
  });

  /** @param {Event} event */
  function upload({ target }) {
    const input = /** @type {HTMLInputElement} */ (target);
    if (input.files?.[0]) begin(input.files[0]);
    // Otherwise the same file, once mended, could not be chosen again.
    input.value = "";
  }

  const form = () =>
    h(
      "form.stack",
      { key: "typing", onsubmit: submitted(({ names }) => begin(new Blob([onLines(names)]))) },
      field(
        "Names",
        h(
          "textarea",
          {
            name: "names",
            rows: 4,
            required: true,
            placeholder: "One on each line",
            oninput: changed((it) => remember(DRAFT, it)),
          },
          recall(DRAFT, ""),
        ),
      ),
      h("button.button.primary", "Add"),
      field("Or upload a roster: a spreadsheet or a list", h("input", { type: "file", onchange: upload })),
    );

  /** @param {Wire.RosterRead} roster */
  function review({ names, remarks, problem, columns }) {
    const headed = columns.filter(
      (it) => it && columns.indexOf(it) === columns.lastIndexOf(it) && !/^\d+$/.test(it),
    );
    const options = [...headed, ...columns.map((_, at) => [String(at + 1), `Column ${at + 1}`])];
    /** @param {string} label @param {keyof typeof choice} name @param {string} none @param {(string | string[])[]} others */
    const chooser = (label, name, none, others) =>
      select(label, [["", none], ...others], choice[name], (value) =>
        read(file, { ...choice, [name]: value }),
      );
    return h(
      "fieldset.stack",
      { key: "review", disabled: Boolean(progress) },
      problem
        ? h("p.warning", { role: "alert" }, spelt(problem))
        : list(names.map(person), "ol.names", { tabindex: 0, "aria-label": "Found" }),
      remarks.length > 0 && list(remarks.map(spelt)),
      h(
        ".fields",
        columns.length > 1 && chooser(LABELS.column, "column", "Work it out", options),
        choice.column && chooser("Followed by", "second", "Nothing", options),
        file instanceof File &&
          !/\.(xlsx?|ods)$/i.test(file.name) &&
          chooser(LABELS.encoding, "encoding", "Work it out", ENCODINGS),
      ),
      actions(
        names.length > 0 && primary(`Add ${counted(names.length, "member")}`, confirm),
        button("Back", () => (found = null)),
      ),
    );
  }

  return () =>
    panel(
      found ? "Check before adding" : "New members",
      found ? review(found) : form(),
      progress && h("p", { role: "status" }, progress),
      problem && h("p.warning", { role: "alert" }, problem),
    );
}
