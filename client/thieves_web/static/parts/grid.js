/** Other people's boards, in a grid that fills its place. */

import { BoardView } from "../board/board.js";
import { dotted, lastMove, ordinal, sentence, standingOf } from "../client/words.js";
import { h, render } from "./dom.js";
import { leads, racerName, scoreButton } from "./scores.js";

/** @typedef {{racer: Wire.Racer, board: Wire.Board | undefined, choose: () => void}} Tile */
/** Boards that stay together, such as a table's. @typedef {{title: string, tiles: Tile[]}} Group */

const MOST_BOARDS = 16;
const SMALLEST_BOARD = 330 * 190;
const BOARD_SHAPE = 1.35;

export class Grid {
  #element = Object.assign(document.createElement("div"), { className: "grid" });
  /** By seat. @type {Map<number, BoardView>} */
  #boards = new Map();

  /** @param {() => void} resized the arrangement rests on a size that is known only once it is drawn */
  constructor(resized) {
    new ResizeObserver(resized).observe(this.#element);
  }

  /** How many boards are still legible on this screen. It is even, so a duel is never split. */
  get capacity() {
    const pairs = Math.floor((innerWidth * innerHeight * 0.75) / SMALLEST_BOARD / 2);
    return Math.min(Math.max(2 * pairs, 2), MOST_BOARDS);
  }

  /** @param {Wire.GameInfo} game @param {Group[]} groups */
  show(game, groups) {
    const size = Math.max(1, ...groups.map((group) => group.tiles.length));
    const { across, stacked } = arrange(this.#element, groups.length, size);
    const before = this.#boards;
    this.#boards = new Map();

    /** @param {Tile} tile */
    const draw = ({ racer, board, choose }) => {
      const view = before.get(racer.seat) ?? new BoardView();
      this.#boards.set(racer.seat, view);
      const cards = board?.columns.length ? view.show(game, board) : null;
      const why = board ? sentence(`this board is ${board.held}`) : "Waiting for this board.";
      return h(
        ".tile-board",
        { key: racer.seat, class: leads(racer) && "leads" },
        h(
          ".caption",
          racerName(racer, true),
          h("small", dotted(racer.home > 0 && racer.place > 0 && ordinal(racer.place), standingOf(racer))),
          scoreButton(racer, choose),
        ),
        h(".felt", { onclick: choose }, cards ?? h("p.held.centred", why)),
        h(
          "p.last-move",
          { class: board?.held && "is-held" },
          board && cards && (board.held ? sentence(board.held) : lastMove(board)),
        ),
      );
    };
    this.#element.style.setProperty("--across", String(across));
    render(
      this.#element,
      groups.map(({ title, tiles }) =>
        h(
          ".group",
          { key: tiles[0].racer.seat },
          title && h("h2", title),
          h(".tiles", { class: stacked && "stacked" }, tiles.map(draw)),
        ),
      ),
    );
    return this.#element;
  }
}

/** The arrangement with the largest boards. @param {HTMLElement} place @param {number} groups @param {number} size */
function arrange(place, groups, size) {
  const [width, height] = [place.clientWidth || innerWidth, place.clientHeight || innerHeight];
  let best = { across: 1, stacked: false, board: 0 };
  for (let across = 1; across <= groups; across++) {
    for (const stacked of [false, true]) {
      const [columns, rows] = [
        across * (stacked ? 1 : size),
        Math.ceil(groups / across) * (stacked ? size : 1),
      ];
      const board = Math.min(width / columns, (height / rows) * BOARD_SHAPE);
      if (board > best.board) best = { across, stacked, board };
    }
  }
  return best;
}
