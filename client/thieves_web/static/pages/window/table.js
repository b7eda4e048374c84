/** Who has played a window and, once I may see it, how they did. */

import { clockFace, dotted } from "../../client/words.js";
import { h } from "../../parts/dom.js";
import { button, person, table } from "../../parts/widgets.js";

const TURNS = { waiting: "yet to play", playing: "playing now", played: "played", absent: "absent" };
const HIDDEN = "Scores show once your own game has ended.";

/** @param {Wire.WindowView} view @param {(race: string) => void} watch */
export function windowTable({ rows, scores, turn, phase }, watch) {
  const tables = rows.some((row) => row.table > 0);
  /** @param {Wire.WindowRow} row */
  function cells(row) {
    const played = scores && row.turn === "played";
    const word = played ? row.status !== "done" && row.status : TURNS[row.turn];
    // Once it is over, the replay shows the whole game.
    const watchable = row.race && !row.you && phase !== "over";
    const view = watchable && button("Watch", () => watch(row.race), { "aria-label": `Watch ${row.name}` });
    const who = [person(row.name), " ", h("small", dotted(word)), " ", view];
    const figures = [played && h("b", row.home), played && row.home > 0 && clockFace(row.time)];
    return [...(tables ? [row.table + 1] : []), ...(scores ? [row.place || "", who, ...figures] : [who])];
  }
  const headings = [
    ...(tables ? ["Table"] : []),
    ...(scores ? ["Place", "Player", "#Home", "#At"] : ["Player"]),
  ];
  const hidden = turn ? HIDDEN : "Scores show once nobody can still play.";
  const mine = rows.findIndex((row) => row.you);
  return [
    table("Players", headings, rows.map(cells), scores ? "Nobody played." : hidden, mine),
    !scores && rows.length > 0 && h("p.faint", hidden),
  ];
}
