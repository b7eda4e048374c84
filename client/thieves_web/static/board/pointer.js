/** Fingers and mice on a board: telling a tap from a hold and from a drag. */

import { HOME, STOCK, WASTE } from "../protocol/cards.js";
import { overlap } from "./layout.js";

/** @import {BoardView, Card} from "./board.js" */
/** @import {Box, Layout} from "./layout.js" */
/** @import {Spot} from "./places.js" */

/**
 * @typedef {object} Gestures
 * @property {(spot: Spot | null, time: number) => void} tap
 * @property {(spot: Spot) => boolean} pick picks cards up, if they can be
 * @property {(piles: number[]) => void} drop puts them down over these piles, the most overlapped first
 */
/**
 * @typedef {object} Touch
 * @property {Spot | null} spot
 * @property {PointerEvent} start
 * @property {Layout | null} layout
 * @property {Card[]} carried
 * @property {"tap" | "hold" | "drag"} kind
 * @property {number} timer
 */

// In pixels: how far a tap may wander.
const WOBBLE = 14;
const HOLD_AFTER = 500;
const CLICK_FOLLOWS_WITHIN = 1000;

/** @param {BoardView} view @param {Gestures} gestures */
export function followPointers(view, gestures) {
  const { element } = view;
  /** Two thumbs can be on the stock at once, so each pointer is followed by itself. @type {Map<number, Touch>} */
  const touches = new Map();
  let liftedAt = Number.NEGATIVE_INFINITY;

  /** @param {Touch} touch @param {Touch["kind"]} kind */
  function pick(touch, kind) {
    const { spot } = touch;
    touch.kind = kind;
    clearTimeout(touch.timer);
    if (!spot || touches.size > 1 || !gestures.pick(spot)) return;
    touch.carried = view.cards.filter(
      ({ place }) =>
        place.pile === spot.pile &&
        place.length <= spot.length &&
        (spot.pile !== HOME || place.card === spot.card),
    );
    if (spot.pile === HOME) touch.carried.length = 1;
  }

  /** @param {PointerEvent} event */
  function finish(event) {
    const touch = touches.get(event.pointerId);
    if (!touch) return;
    touches.delete(event.pointerId);
    liftedAt = event.timeStamp;
    clearTimeout(touch.timer);
    for (const card of touch.carried) carry(card, null);
    // A turn of the screen moves the piles from under the finger.
    const meant = event.type === "pointerup" && touch.layout?.stock === view.layout?.stock;
    if (touch.kind === "tap" && meant) gestures.tap(touch.spot, event.timeStamp);
    if (!touch.carried.length || (touch.kind === "hold" && meant)) return;
    const [{ box }, [x, y]] = [touch.carried[0].place, travel(touch, event)];
    gestures.drop(
      meant && view.layout ? pilesUnder(view.layout, { ...box, x: box.x + x, y: box.y + y }) : [],
    );
  }

  element.addEventListener("pointerdown", (event) => {
    const corner = element.getBoundingClientRect();
    const spot = spotAt(view, event.clientX - corner.x, event.clientY - corner.y);
    /** @type {Touch} */
    const touch = { spot, start: event, layout: view.layout, carried: [], kind: "tap", timer: 0 };
    touches.set(event.pointerId, touch);
    if (event.isTrusted) element.setPointerCapture(event.pointerId);
    if (event.button) pick(touch, "hold");
    else if (spot && spot.pile !== STOCK) touch.timer = setTimeout(() => pick(touch, "hold"), HOLD_AFTER);
  });
  element.addEventListener("pointermove", (event) => {
    const touch = touches.get(event.pointerId);
    if (!touch || touch.spot?.pile === STOCK) return;
    const offset = travel(touch, event);
    if (touch.kind !== "drag" && Math.hypot(...offset) > WOBBLE) pick(touch, "drag");
    if (touch.kind === "drag") for (const card of touch.carried) carry(card, offset);
  });
  element.addEventListener("pointerup", finish);
  element.addEventListener("pointercancel", finish);
  element.addEventListener("contextmenu", (event) => event.preventDefault());
  // Safari zooms on a double tap whatever `touch-action` says.
  element.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
  // The piles' buttons are for keyboards and screen readers; a pointer's click has been played already.
  element.addEventListener(
    "click",
    (event) => event.detail && event.timeStamp - liftedAt < CLICK_FOLLOWS_WITHIN && event.stopPropagation(),
    true,
  );
}

/** @param {Touch} touch @param {PointerEvent} event @returns {[number, number]} */
const travel = ({ start }, event) => [event.clientX - start.clientX, event.clientY - start.clientY];

/** @param {Card} card @param {[number, number] | null} offset */
function carry({ element }, offset) {
  element.toggleAttribute("data-carried", Boolean(offset));
  element.style.translate = offset ? `${offset[0]}px ${offset[1]}px` : "";
}

/** @param {Layout} layout @returns {[number, Box][]} */
const landings = ({ columns, homes }) => [
  ...columns.entries(),
  ...homes.map((box) => /** @type {[number, Box]} */ ([HOME, box])),
];

/** @param {Layout} layout @param {Box} card */
const pilesUnder = (layout, card) =>
  landings(layout)
    .map(([pile, box]) => ({ pile, area: overlap(box, card) }))
    .filter(({ area }) => area > 0)
    .sort((one, other) => other.area - one.area)
    .map(({ pile }) => pile);

/** A point just outside a card, or a little below a column, counts as on it.
 * @param {BoardView} view @param {number} x @param {number} y @returns {Spot | null} */
function spotAt({ cards, layout }, x, y) {
  if (!layout) return null;
  const { width } = layout.columns[0];
  for (const finger of [
    { x, y, width: 0.01, height: 0.01 },
    { x: x - 3, y: y - width / 2, width: 6, height: width / 2 + 3 },
  ]) {
    const place = cards.findLast((card) => overlap(card.place.box, finger))?.place;
    if (place) return { pile: place.pile, length: place.length, card: place.card };
    if (overlap(layout.stock, finger)) return { pile: STOCK, length: 0, card: null };
    if (overlap(layout.waste, finger)) return { pile: WASTE, length: 0, card: null };
    if (layout.homes.some((box) => overlap(box, finger))) return { pile: HOME, length: 0, card: null };
  }
  const pile = layout.columns.findIndex((box) => overlap(box, { x, y, width: 1, height: 1 }));
  return pile < 0 ? null : { pile, length: 0, card: null };
}
