/** The one board, for playing, watching and replays. It touches only the cards that changed. */

import { counted } from "../client/words.js";
import { render } from "../parts/dom.js";
import { settings } from "../parts/settings.js";
import { cardsHome, HOME, pileCards, STOCK, suitOf, WASTE } from "../protocol/cards.js";
import { DECK_SIZE, FACE_DOWN, SUITS } from "../protocol/generated.js";
import { parseMove } from "../protocol/notation.js";
import { cardArt } from "./art.js";
import { layOut, shareLanes } from "./layout.js";
import { pilesView } from "./piles.js";
import { placesOf } from "./places.js";

/** @import {Box, Layout} from "./layout.js" */
/** @import {Place, Spot} from "./places.js" */

/**
 * @typedef {object} Marks
 * @property {Spot | null} [picked]
 * @property {number[]} [targets] the piles that the picked cards can go to
 * @property {Map<number, string>} [playable] for each pile that can move: `home`, `card` or `space`
 * @property {number | null} [found] a card whose copies stand out
 * @property {Wire.Board | null} [stored] what the server has, while moves cannot reach it: the rest looks unsent
 */
/** @typedef {{element: HTMLElement, place: Place, raised: boolean}} Card */

const IN_FLIGHT = 200;
// In milliseconds. Whoever did not make a move needs longer to see it.
const [OWN_DRAW, WATCHED_DRAW] = [110, 300];

export class BoardView {
  element = document.createElement("div");
  /** @type {Layout | null} */
  layout = null;
  /** @type {Card[]} */
  cards = [];
  #piles = document.createElement("div");
  #faces = document.createElement("div");
  #size = { width: 0, height: 0 };
  /** Before its lanes are shared out. @type {Layout | null} */
  #plan = null;
  #layoutFor = "";
  #look = "";
  /** @type {[Wire.GameInfo, Wire.Board, Marks | undefined] | null} */
  #shown = null;
  #press;

  /** @param {(spot: Spot) => void} [press] makes each pile a button, as on a player's own board */
  constructor(press) {
    this.#press = press;
    this.element.className = press ? "board mine" : "board";
    this.element.setAttribute("role", press ? "group" : "img");
    this.#faces.setAttribute("aria-hidden", "true");
    this.element.append(this.#piles, this.#faces);
    new ResizeObserver(([{ contentRect }]) => {
      this.#size = contentRect;
      this.#draw();
    }).observe(this.element);
  }

  /** Without marks, the last move is marked. @param {Wire.GameInfo} game @param {Wire.Board} board @param {Marks} [marks] */
  show(game, board, marks) {
    const { columns, waste, stock, foundations, last } = board;
    const marked = marks && [
      marks.picked,
      marks.targets,
      marks.found,
      marks.stored?.step,
      [...(marks.playable ?? [])],
    ];
    const look = [...columns, waste, stock, foundations, last, settings.twoRows, JSON.stringify(marked)].join(
      "|",
    );
    if (look !== this.#look) {
      this.#look = look;
      this.#shown = [game, board, marks];
      this.#draw();
    }
    return this.element;
  }

  #draw() {
    const { width, height } = this.#size;
    if (!this.#shown || !width || !height) return;
    const [game, board, marks] = this.#shown;
    const needs = this.#needs(game, board);
    const key = JSON.stringify([width, height, needs]);
    const resized = key !== this.#layoutFor;
    if (resized || !this.#plan) this.#plan = layOut(width, height, needs);
    this.layout = shareLanes(
      this.#plan,
      board.columns.map((cards) => cards.length),
    );
    this.#layoutFor = key;
    const places = placesOf(board, this.layout);
    this.#lay(places, this.layout, resized);
    const stored = marks?.stored && placesOf(marks.stored, this.layout);
    for (const { element, place } of this.cards) {
      const unsent = stored?.every(({ slot, card }) => slot !== place.slot || card !== place.card);
      setData(element, "mark", markOf(place, board, marks) || (unsent ? "unsent" : ""));
      setData(element, "next", place.pile === WASTE && place.length === 2 ? "yes" : "");
    }
    render(this.#piles, pilesView(game, board, this.layout, places, marks ?? {}, this.#press));
    const summary = `${counted(cardsHome(board), "card")} home, ${board.stock} in the stock`;
    this.element.setAttribute("aria-label", this.#press ? "Your board" : `Board: ${summary}`);
  }

  /** A player's cards never change size, so room is kept for the worst. Others' are as large as can be.
   * @param {Wire.GameInfo} game @param {Wire.Board} board */
  #needs({ columns, depth }, board) {
    const buried = DECK_SIZE - columns * depth - 1;
    if (this.#press) return { columns, longest: depth + 12, buried, played: true, twoRows: settings.twoRows };
    const longest = Math.max(8, ...board.columns.map((cards) => 4 * Math.ceil(cards.length / 4)));
    return { columns, longest, buried: 24 * Math.ceil(board.waste.length / 24), played: false };
  }

  /** Each card keeps its element, so CSS carries it from where it was.
   * @param {Place[]} places @param {Layout} layout @param {boolean} resized */
  #lay(places, layout, resized) {
    const spare = new Map(this.cards.map((card) => [card.place.slot, card]));
    /** @param {Card | undefined} card */
    const take = (card) => (card && spare.delete(card.place.slot) ? card : undefined);
    const stayed = places.map(({ slot, card }) => {
      const old = spare.get(slot);
      return old && [card, FACE_DOWN].includes(old.place.card) ? take(old) : undefined;
    });
    const raisedPiles = new Set();
    this.cards = places.map((place, index) => {
      const old = stayed[index] ?? take([...spare.values()].findLast((it) => it.place.card === place.card));
      const element = old?.element ?? this.#faces.appendChild(document.createElement("div"));
      const { box, card, face } = place;
      const redrawn = old?.place.card !== card || old.place.face !== face;
      if (redrawn) {
        element.className = card === FACE_DOWN ? "card back" : `card ${face} suit-${SUITS[suitOf(card)]}`;
        element.replaceChildren(...(card === FACE_DOWN ? [] : [cardArt(card, face)]));
      }
      if (place.squeeze !== (redrawn ? 1 : old.place.squeeze)) squeeze(element, place.squeeze);
      const moved = old?.place.slot !== place.slot;
      if (!old || moved || !sameBox(old.place.box, box)) {
        setData(element, "still", resized ? "yes" : "");
        Object.assign(element.style, boxStyle(box));
      }
      // A card that flew may still be in the air, so it and those on it stay on top until its pile changes.
      if (old && (moved || (old.raised && old.place.length === place.length))) raisedPiles.add(place.pile);
      const raised = raisedPiles.has(place.pile);
      if (moved || old?.raised !== raised)
        element.style.zIndex = String(place.level + (raised ? IN_FLIGHT : 0));
      if (!old && !resized && place.pile === WASTE && place.length === 1)
        flyIn(element, layout.stock, this.#press ? OWN_DRAW : WATCHED_DRAW);
      return { element, place, raised };
    });
    for (const { element } of spare.values()) element.remove();
  }
}

/** @param {Place} place @param {Wire.Board} board @param {Marks | undefined} marks */
function markOf({ pile, length, card }, board, marks) {
  if (!marks) {
    const move = parseMove(board.last);
    if (!move || move.target === STOCK) return "";
    // Auto-play may have taken the card on from where it was put.
    const lies = move.target !== HOME && pileCards(board, move.target).at(-move.length) === board.card;
    const last = lies ? pile === move.target && length <= move.length : pile === HOME && card === board.card;
    return last ? "last" : "";
  }
  const { picked, found } = marks;
  if (picked?.pile === pile && length <= picked.length && (pile !== HOME || card === picked.card))
    return "picked";
  return card === found ? "found" : "";
}

/** A CSS variable on the card would do, but the browser would then restyle every pip, which slows a tap.
 * @param {HTMLElement} element @param {number} scale */
function squeeze(element, scale) {
  const indexes = /** @type {NodeListOf<SVGElement>} */ (element.querySelectorAll(".index"));
  for (const index of indexes) index.style.transform = `scale(${scale.toFixed(2)})`;
}

/** @param {HTMLElement} element @param {Box} from @param {number} duration */
function flyIn(element, from, duration) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  element.animate([{ transform: boxStyle(from).transform, offset: 0 }], {
    duration,
    easing: "ease-out",
  });
}

/** Whole pixels keep the edges crisp. @param {Box} box */
const boxStyle = ({ x, y, width, height }) => ({
  transform: `translate(${Math.round(x)}px, ${Math.round(y)}px)`,
  width: `${width}px`,
  height: `${Math.round(height)}px`,
});

/** @param {Box} one @param {Box} other */
const sameBox = (one, other) =>
  one.x === other.x && one.y === other.y && one.width === other.width && one.height === other.height;

/** @param {HTMLElement} element @param {string} name @param {string} value */
function setData(element, name, value) {
  if (!value) delete element.dataset[name];
  else if (element.dataset[name] !== value) element.dataset[name] = value;
}
