/** What an event's organisers did, newest first. */

import { Fetched } from "../../client/fetched.js";
import { timeOfDay } from "../../client/words.js";
import { person, table } from "../../parts/widgets.js";

/** @import {Client} from "../../client/client.js" */

/** @param {Client} client */
export function eventLog(client) {
  const older = new Fetched(client, "event_log");
  /** @type {Wire.LogLine[]} */
  const lines = [];
  return {
    /** Fetches the lines that it lacks. @param {Wire.EventView} view @param {{event?: string, code?: Uint8Array}} where */
    update(view, where) {
      for (const line of [...view.log, ...(older.answer?.lines ?? [])]) lines[line.number - 1] = line;
      const first = lines.findIndex((line) => !line) + 1;
      if (first) older.want({ type: "get_event_log", ...where, first }, first);
    },
    view() {
      const rows = lines.flatMap((line) => [[timeOfDay(line.date), [person(line.by), ` ${line.text}`]]]);
      const headings = ["Time", "What the organisers did"];
      return table("Log", headings, rows.reverse(), "The organisers have done nothing yet.");
    },
  };
}
