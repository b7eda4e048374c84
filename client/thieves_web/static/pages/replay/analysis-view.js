/** The replay's screen while I play moves of my own, freely or as a try at a lesson. */

import { counted, dotted, lastMove } from "../../client/words.js";
import { h } from "../../parts/dom.js";
import { bar } from "../../parts/frame.js";
import { actions, button, tool } from "../../parts/widgets.js";
import { takeNoFocus } from "../race/game.js";
import { tile } from "./playback-view.js";
import { Try } from "./trying.js";

/** @import {BoardView} from "../../board/board.js" */
/** @import {Track} from "../../client/track.js" */
/** @import {Child} from "../../parts/dom.js" */
/** @import {Analysis} from "./analysis.js" */

/** @param {BoardView} table @param {Analysis} analysis
 * @param {{leave(): void, study(game: Track, lesson: Wire.Lesson, answer: boolean): void, practise: Child}} ways */
export function analysisView(table, analysis, ways) {
  const { app, track, index, moves, pointer, line } = analysis;
  const attempt = analysis instanceof Try ? analysis : null;
  const { stored } = moves;
  const { board } = moves.shown();
  const stuck = stored.stuck && "No progress is possible from here.";
  const last = line.stopped ? "The next card stays unseen." : line.moves.length > 0 && lastMove(board);
  const status = app.alert?.text || pointer.prompt() || stuck || last;
  const caption = dotted(`From move ${index}`, !attempt && `${counted(line.moves.length, "move")} of my own`);
  /** @param {"undo" | "redo"} intent @param {string} label */
  const step = (intent, label) =>
    tool(intent, label, () => pointer.play(intent), { class: !stored[intent] && "idle" });
  return h(
    "main.screen.table.replay",
    { onmousedown: takeNoFocus },
    bar(app, track.game.title, attempt?.lesson.title ?? "Analysis", ways.leave),
    h(
      ".side",
      // A new one is scrolled to its top.
      { key: attempt?.answer ?? "free" },
      attempt
        ? h(".task", { role: "status" }, attempt.view())
        : h("p.aside", "Play any move. The game stays as it was."),
      !attempt && actions(button("Back to the game", ways.leave), ways.practise),
    ),
    h(".tiles", tile(h("span.name", caption), track.game, board, table, pointer.marks())),
    h("p.status", { role: "status", class: app.alert?.warning && "warning" }, h("span", status)),
    h(
      ".tools",
      attempt && tool("back", "Lessons", ways.leave),
      step("undo", attempt?.answer ? "Previous" : "Undo"),
      step("redo", attempt?.answer ? "Next" : "Redo"),
      !attempt && tool("auto", "Auto", () => pointer.play("auto"), { title: "Send the safe cards home" }),
      attempt && tool("first", "Try again", () => ways.study(track, attempt.lesson, false)),
      attempt && !attempt.answer && tool("hint", "Answer", () => ways.study(track, attempt.lesson, true)),
      attempt && !attempt.answer && tool("check", "Done", () => attempt.judge()),
    ),
  );
}
