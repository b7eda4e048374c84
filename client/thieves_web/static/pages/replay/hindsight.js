/** A review's hindsight: the most that the solver found along it, and the moves after which that fell. */

import { lastMove } from "../../client/words.js";
import { lineChart } from "../../parts/chart.js";
import { h } from "../../parts/dom.js";
import { actions, button } from "../../parts/widgets.js";
import { cardsHome } from "../../protocol/cards.js";

/** @import {Track} from "../../client/track.js" */

const MOST_MOVES_NAMED = 3;

/** @param {Track} track @param {Wire.Slip} slip */
function played(track, { after, until }) {
  const boards = track.boards.slice(after + 1, until + 1);
  const words = boards.slice(0, MOST_MOVES_NAMED).map((board) => lastMove(board).replace(/\.$/, ""));
  return words.join("; ") + (boards.length > MOST_MOVES_NAMED ? "; …" : "");
}

/** @param {Track} track @param {Wire.Reviewed} review */
function stagesView(track, { stages, slips, outcome }) {
  const homes = track.boards.map(cardsHome);
  // What was found from a later board can be had from this one too, by the moves that were played.
  const found = homes.map((_, move) =>
    Math.max(0, ...[...stages, ...slips].filter((it) => it.after >= move).map((it) => it.found)),
  );
  const most = 4 * Math.ceil(Math.max(found[0], 1) / 4);
  /** @param {number[]} counts */
  const path = (counts) =>
    `M0 ${most - counts[0]}${counts.map((it, move) => `H${(move / (track.end || 1)) * 100}V${most - it}`).join("")}H100`;
  return [
    h("p", h("strong", outcome)),
    lineChart(
      "The most found, and cards home, along the game",
      most,
      ["The deal", `Move ${track.end}`],
      [
        { path: path(homes), label: "Cards home" },
        { path: path(found), label: "Most found" },
      ],
    ),
    !slips.length && h("p", "The solver found no better line than the one played."),
  ];
}

/**
 * @param {Track} track @param {Wire.Reviewed} review
 * @param {(after: number, line: string[], wins: boolean) => unknown} show
 * @param {((after: number) => unknown) | null} retry
 */
export function hindsightView(track, review, show, retry) {
  const { winnable_until: until, line, slips } = review;
  /** @param {Wire.Slip} slip */
  const item = (slip) =>
    h(
      "li",
      h("p", slip.words),
      h("small", played(track, slip)),
      actions(
        button("Better line", () => show(slip.after, slip.line, false)),
        retry && button("Play from there", () => retry(slip.after)),
      ),
    );
  return h(
    "section.stack",
    h("h3", "In hindsight"),
    h("p.faint", "Here the solver sees the stock, which no player can. It may also miss lines."),
    stagesView(track, review),
    slips.length > 0 && h("ol", slips.map(item)),
    h("p", review.win_words),
    until !== null && line.length > 0 && button("Show the winning line", () => show(until, line, true)),
  );
}
