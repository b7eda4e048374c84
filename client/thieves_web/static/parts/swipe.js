/** A finger's stroke to the left or the right. */

const LEAST_STROKE = 40;

/** The handlers for an element whose `touch-action` leaves such strokes to the page.
 * @param {(by: number) => void} turn is given 1 for what comes next, and -1 for what came before */
export function onSwipe(turn) {
  /** @type {PointerEvent | null} */
  let from = null;
  return {
    /** @param {PointerEvent} event */
    onpointerdown(event) {
      from = event.isPrimary && event.pointerType !== "mouse" ? event : null;
    },
    /** @param {PointerEvent} to */
    onpointerup(to) {
      const [across, down] = from ? [from.clientX - to.clientX, from.clientY - to.clientY] : [0, 0];
      from = null;
      if (Math.abs(across) > Math.max(LEAST_STROKE, Math.abs(down))) turn(Math.sign(across));
    },
  };
}
