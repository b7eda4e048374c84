/** The analysis board: the game's own ways of moving, on one board of a replay. */

import { MoveQueue } from "../../client/move-queue.js";
import { boardKeys } from "../race/keys.js";
import { Pointer } from "../race/pointing.js";
import { Variation } from "./variation.js";

/** @import {App} from "../../app.js" */
/** @import {Track} from "../../client/track.js" */

export class Analysis {
  /** Whether it has been asked for. A move opens it too. */
  opened = false;

  /** @param {App} app @param {HTMLElement} element the board's @param {Track} track @param {number} index
   * @param {boolean} [blind] whether to stop short of any unseen card */
  constructor(app, element, track, index, blind = false) {
    this.app = app;
    this.track = track;
    this.index = index;
    const from = { position: track.positions[index], blind };
    this.line = new Variation(app.client, track.boards[index], from, () => this.answered());
    this.moves = new MoveQueue(this.line, { autoPlay: false }, (reason) => app.warn(reason));
    this.pointer = new Pointer(app, this.moves, Boolean(track.record.take_back));
    this.key = boardKeys(app, this.pointer, element, track.game.columns, {});
  }

  /** Called after each answer from the server. */
  answered() {
    this.moves.carryOn();
    this.app.redraw();
  }

  get isOpen() {
    return this.opened || this.line.begun;
  }

  /** Whether Esc has something to put down. */
  get holding() {
    const { picked, picking, found } = this.pointer;
    return picked !== null || picking || found !== null;
  }
}
