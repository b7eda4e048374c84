/** One record as boards, and lining two of them up. */

const UNTIMED_MOVE = 500;
const LONGEST_THOUGHT = 4000;

/** What a request carries. @param {Wire.Record} record */
export const spellRecord = (record) => JSON.stringify({ ...record, times: [] });

export class Track {
  /** @param {Wire.Record} record @param {Wire.Boards} traced */
  constructor(record, { game, boards, positions }) {
    let count = 0;
    this.record = record;
    this.game = game;
    this.boards = boards;
    this.positions = positions;
    this.end = boards.length - 1;
    /** How many cards have been drawn, at each board. */
    this.draws = boards.map((board) => (board.last === "draw" ? ++count : count));
  }

  /** The boards from this draw up to the next; none if the game ended before it. @param {number} draw */
  spanOf(draw) {
    return this.draws.flatMap((count, index) => (count === draw ? [index] : []));
  }

  /** @param {number} index @returns {number | undefined} */
  timeAt(index) {
    return index || !this.record.times.length ? this.record.times[index - 1] : 0;
  }

  /** How long to wait before showing this board, at the speed it was played. @param {number} index */
  pauseBefore(index) {
    const [before, now] = [this.timeAt(index - 1), this.timeAt(index)];
    if (before === undefined || now === undefined) return UNTIMED_MOVE;
    return Math.min(Math.max(now - before, 60), LONGEST_THOUGHT);
  }

  /** My board at the same draw as the other's; when they are about to draw, so am I.
   * @param {Track} other @param {number} index */
  beside(other, index) {
    const [mine, theirs] = [this.spanOf(other.draws[index]), other.spanOf(other.draws[index])];
    const last = mine.at(-1) ?? this.end;
    return index && index === theirs.at(-1) ? last : (mine[index - theirs[0]] ?? last);
  }

  /** My first board that parts from the other's game; the same moves in another order do not.
   * @param {Track} other */
  divergence(other) {
    const lastDraw = this.draws[this.end];
    for (let draw = 0; draw <= lastDraw; draw++) {
      const [mine, theirs] = [this.spanOf(draw), other.spanOf(draw)];
      if (!theirs.length) return mine[0];
      const last = mine[mine.length - 1];
      if (position(this.boards[last]) === position(other.boards[theirs[theirs.length - 1]])) continue;
      const parting = mine.find(
        (index, at) =>
          at >= theirs.length || position(this.boards[index]) !== position(other.boards[theirs[at]]),
      );
      return parting ?? last;
    }
    return other.spanOf(lastDraw + 1).length ? this.end : null;
  }
}

/** @param {Wire.Board} board */
const position = (board) => [...board.columns.map(String).sort(), board.waste, board.foundations].join("|");
