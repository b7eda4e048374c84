/** Lead changes and finishes. They are told from the scores alone, which every viewer may see. */

import { counted } from "./words.js";

/** Empty if nothing worth saying has happened. @param {Wire.Racer[]} before @param {Wire.Racer[]} after */
export function commentary(before, after) {
  const was = new Map(before.map((racer) => [racer.seat, racer]));
  const ended = after.find((racer) => was.get(racer.seat)?.status === "racing" && racer.status !== "racing");
  if (ended?.status === "won") return `${ended.name} has every card home!`;
  if (ended?.status === "done") return `${ended.name} finishes with ${counted(ended.home, "card")} home.`;
  if (ended?.status === "forfeit") return `${ended.name} forfeits.`;
  const leader = after.find((racer) => leads(racer) && was.has(racer.seat) && !leads(was.get(racer.seat)));
  if (!leader) return "";
  const rival = after.find((racer) => racer.table === leader.table && racer !== leader);
  return rival ? `${leader.name} takes the lead, ${leader.home} to ${rival.home}.` : "";
}

/** @param {Wire.Racer | undefined} racer */
const leads = (racer) => racer?.place === 1 && racer.home > 0;
