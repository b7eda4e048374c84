/** A try at a lesson: finding its better move on the analysis board, or stepping through the answer. */

import { spellRecord } from "../../client/track.js";
import { h } from "../../parts/dom.js";
import { Analysis } from "./analysis.js";
import { uncovered } from "./lessons.js";

/** @import {App} from "../../app.js" */
/** @import {Track} from "../../client/track.js" */

export class Try extends Analysis {
  /** @type {Wire.Tried | null} */
  verdict = null;
  /** The board that is being judged, or has been. @type {Wire.Board | null} */
  #judged = null;
  /** Whether the verdict waits for my moves to be answered. */
  #judgeLater = false;

  /** @param {App} app @param {HTMLElement} element @param {Track} track @param {Wire.Lesson} lesson
   * @param {boolean} answer whether to show the answer instead */
  constructor(app, element, track, lesson, answer) {
    super(app, element, track, lesson.after, true);
    this.lesson = lesson;
    this.answer = answer;
    if (!answer) return;
    uncovered.add(lesson);
    // Played and taken back, the line waits under Redo.
    this.moves.play([...lesson.line, ...lesson.line.map(() => "undo")].join(" "));
  }

  answered() {
    super.answered();
    if (this.line.state.board !== this.#judged) this.#judged = this.verdict = null;
    if (this.line.stopped || this.#judgeLater) this.judge();
  }

  async judge() {
    const { app, line, moves, track, lesson } = this;
    const { board } = line.state;
    this.#judgeLater = moves.waiting > 0;
    if (this.answer || this.#judgeLater || this.#judged === board) return;
    [this.#judged, this.verdict] = [board, null];
    const asked = { record: spellRecord(track.record), after: lesson.after, line: line.moves };
    const verdict = await app.send({ type: "try_lesson", ...asked }, "tried");
    if (this.#judged !== board) return;
    [this.#judged, this.verdict] = [verdict && board, verdict];
    if (verdict?.found) uncovered.add(lesson);
  }

  view() {
    const { lesson, verdict } = this;
    if (this.answer) return [h("strong", `Better: ${lesson.line_words}`), h("span", lesson.reason)];
    // The reason is true of the lesson's line, which mine need not be.
    const why = verdict?.found && h("span", `The lesson's line: ${lesson.line_words}. ${lesson.reason}`);
    if (verdict) return [h("strong", verdict.words), why];
    if (this.#judged) return h("strong", "Weighing your moves…");
    return [
      h("strong", "Find a better move. Then draw, or press Done."),
      h("span", `In the game: ${lesson.played_words}`),
    ];
  }
}
