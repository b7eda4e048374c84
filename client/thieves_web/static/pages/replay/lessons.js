/** A review's lessons. The better move is covered until it is found or asked for, and its reason is the clue. */

import { BoardView } from "../../board/board.js";
import { h } from "../../parts/dom.js";
import { actions, button, primary } from "../../parts/widgets.js";

/** @import {Track} from "../../client/track.js" */

/** @type {WeakSet<Wire.Lesson>} */
export const uncovered = new WeakSet();
/** @type {WeakMap<Wire.Lesson, BoardView>} */
const views = new WeakMap();

/** Brings a lesson of the open review into view. @param {number} number from 1 */
export function turnToLesson(number) {
  const item = document.querySelectorAll(".lesson")[number - 1];
  item?.querySelector("button")?.focus({ preventScroll: true });
  item?.scrollIntoView({ block: "nearest" });
}

/** @param {Track} track @param {Wire.Reviewed} review
 * @param {(lesson: Wire.Lesson, answer: boolean) => unknown} study puts its board on the table */
export function lessonsView(track, { summary, lessons }, study) {
  /** @param {Wire.Lesson} lesson */
  function item(lesson) {
    const view = views.get(lesson) ?? new BoardView();
    const open = uncovered.has(lesson);
    views.set(lesson, view);
    return h(
      "li.lesson",
      h("h3", lesson.title),
      h(".felt", view.show(track.game, track.boards[lesson.after], {})),
      h(
        ".beside",
        { "aria-live": "polite" },
        h("p", h("small", "In the game"), lesson.played_words),
        h("p", h("small", "Better"), open ? lesson.line_words : "Can you find it?"),
        h("p.reason", lesson.reason),
      ),
      actions(
        primary("Try it", () => study(lesson, false)),
        open
          ? button("Step through it", () => study(lesson, true))
          : button("Show the answer", () => uncovered.add(lesson)),
      ),
    );
  }
  return [
    h("p", lessons.length ? summary : h("strong", summary)),
    lessons.length > 0 && h("ol", lessons.map(item)),
  ];
}
