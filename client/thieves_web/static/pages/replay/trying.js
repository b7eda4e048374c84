/** A try at a lesson: finding its better move on the analysis board, or stepping through the answer. */

import { spellRecord } from "../../client/track.js";
import { h } from "../../parts/dom.js";

/** @import {App} from "../../app.js" */
/** @import {Analysis} from "./analysis.js" */

export class Try {
  /** @type {Wire.Tried | null} */
  verdict = null;
  /** The board that is being judged, or has been. @type {Wire.Board | null} */
  #judged = null;
  #app;
  #analysis;
  #solved;

  /** @param {App} app @param {Analysis} analysis a blind one @param {Wire.Lesson} lesson
   * @param {boolean} answer whether to show the answer instead @param {() => void} solved */
  constructor(app, analysis, lesson, answer, solved) {
    this.#app = app;
    this.#analysis = analysis;
    this.#solved = solved;
    this.lesson = lesson;
    this.answer = answer;
    analysis.opened = true;
    // Played and taken back, the line waits under Redo.
    if (answer) analysis.moves.play([...lesson.line, ...lesson.line.map(() => "undo")].join(" "));
    else analysis.moved = () => this.#follow();
  }

  async judge() {
    const { line, moves, track } = this.#analysis;
    const { board } = line.state;
    if (moves.waiting) this.#analysis.moved = () => this.#judgeOnceAnswered();
    if (moves.waiting || this.#judged === board) return;
    [this.#judged, this.verdict] = [board, null];
    const asked = { record: spellRecord(track.record), after: this.lesson.after, line: line.moves };
    const verdict = await this.#app.attempt(this.#app.client.ask({ type: "try_lesson", ...asked }, "tried"));
    if (this.#judged !== board) return;
    [this.#judged, this.verdict] = [verdict && board, verdict];
    if (verdict?.found) this.#solved();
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

  #judgeOnceAnswered() {
    this.#analysis.moved = () => this.#follow();
    this.judge();
  }

  #follow() {
    const { line } = this.#analysis;
    if (line.state.board !== this.#judged) this.#judged = this.verdict = null;
    if (line.stopped) this.judge();
  }
}
