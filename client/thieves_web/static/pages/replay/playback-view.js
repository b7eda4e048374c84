/** The replay's screen while I step through a game, or through two side by side. */

import { clockFace, day, dotted, lastMove, ordinal } from "../../client/words.js";
import { changed, h } from "../../parts/dom.js";
import { bar } from "../../parts/frame.js";
import { button, person, select, tool } from "../../parts/widgets.js";
import { cardsHome } from "../../protocol/cards.js";
import { nameOf } from "./games.js";

/** @import {App} from "../../app.js" */
/** @import {BoardView, Marks} from "../../board/board.js" */
/** @import {Track} from "../../client/track.js" */
/** @import {Child} from "../../parts/dom.js" */
/** @import {Playback} from "./playback.js" */

/** @param {Child} words @param {Wire.GameInfo} game @param {Wire.Board} board @param {BoardView} view @param {Marks} [marks] */
export const tile = (words, game, board, view, marks) =>
  h(".tile-board", h(".caption", words, h("b", cardsHome(board))), h(".felt", view.show(game, board, marks)));

/** @param {Track} shown @param {number} move @param {BoardView} view @param {Marks} [marks] */
export function gameTile({ record, end, game, boards }, move, view, marks) {
  const words = [h("span.name", person(nameOf(record))), h("small", `move ${move} of ${end}`)];
  return tile(words, game, boards[move], view, marks);
}

/** @param {Playback} playback @param {Wire.Record[]} records
 * @param {(record: Wire.Record) => unknown} show @param {(record?: Wire.Record) => unknown} compare */
export function playersView({ track, other }, records, show, compare) {
  if (records.length === 1) return h("p.aside", "Move a card to try another line.");
  const names = records.map((it, number) => [number, dotted(it.place > 0 && ordinal(it.place), nameOf(it))]);
  const mine = records.indexOf(track.record);
  const rivals = [[-1, "No comparison"], ...names.filter(([number]) => number !== mine)];
  return h(
    ".fields",
    // The keys make new lists when the players change places.
    { key: `${mine} ${records.length}` },
    select("Player", names, mine, (number) => show(records[Number(number)])),
    select("Compare with", rivals, other ? records.indexOf(other.record) : -1, (number) =>
      compare(records[Number(number)]),
    ),
  );
}

/** @param {Playback} playback @param {Wire.Compared} turn */
export function turnView(playback, { words, draw }) {
  const { track } = playback;
  const go = () => playback.go(track.spanOf(Number(draw)).at(-1) ?? track.end);
  return h(".turn", h("p", words), draw !== null && button("Go there", go));
}

/** @param {App} app @param {Playback} playback @param {Child} side @param {Child} tiles
 * @param {string} prompt what a card that I hold is waiting for */
export function playbackView(app, playback, side, tiles, prompt) {
  const { track, other, parting, index, speed, pause } = playback;
  const { game, record, boards, end } = track;
  const time = track.timeAt(index);
  const detail = dotted(
    "Replay",
    record.number && `Deal ${record.number}`,
    record.date > 0 && day(record.date),
  );
  const words = dotted(
    index === parting && "First divergence",
    prompt || lastMove(boards[index]) || "The deal.",
    other && parting === null && "The games never diverge.",
  );
  return h(
    "main.screen.table.replay",
    bar(app, game.title, detail, () => app.back(), time !== undefined && h("span.clock", clockFace(time))),
    h(".side", side),
    h(".tiles", tiles),
    h(
      ".status",
      h("p", { "aria-live": pause ? "off" : "polite" }, words),
      h("input", {
        type: "range",
        "aria-label": "Move",
        max: end,
        valueAsNumber: index,
        oninput: changed((to) => playback.go(Number(to))),
      }),
    ),
    h(
      ".tools",
      tool("first", "Deal", () => playback.go(0)),
      tool("back", "Previous", () => playback.go(index - 1)),
      tool(pause ? "pause" : "play", pause ? "Pause" : "Play", () => playback.togglePlay()),
      tool("next", "Next", () => playback.go(index + 1)),
      tool("last", "Last", () => playback.go(end)),
      tool("bolt", `${speed}×`, () => playback.faster(), { title: "Speed" }),
    ),
  );
}
