/** Buttons that save an event's or a season's files. */

import { myZone } from "../client/words.js";
import { saveFile } from "./share.js";
import { button, once } from "./widgets.js";

/** @import {App} from "../app.js" */

const TYPES = { csv: "text/csv", semicolons: "text/csv", html: "text/html", ics: "text/calendar" };

/** A spreadsheet splits on semicolons where a half is written 0,5. */
export const CSV = (0.5).toLocaleString().includes(",") ? "semicolons" : "csv";

/** @param {App} app @param {string} label @param {Omit<Wire.Export, "type">} what */
export function exportButton(app, label, what) {
  async function save() {
    const file = await app.send({ type: "export", zone: myZone(), ...what }, "file");
    if (file) saveFile(file.name, [file.content.slice()], TYPES[what.kind]);
  }
  return button(label, once(save));
}

/** @param {App} app @param {Omit<Wire.Export, "type" | "kind">} what */
export const resultButtons = (app, what) => [
  exportButton(app, "Save for a spreadsheet", { ...what, kind: CSV }),
  exportButton(app, "Save as a web page", { ...what, kind: "html" }),
];
