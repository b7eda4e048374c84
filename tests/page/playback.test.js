import assert from "node:assert/strict";
import test from "node:test";
import { Track } from "../../client/thieves_web/static/client/track.js";
import { Playback } from "../../client/thieves_web/static/pages/replay/playback.js";

/** A game in which `.` is a draw, and any other letter a move. The order of its moves makes no difference. */
function game(moves, times = []) {
  const boards = ["", ...moves].map((move, index) => ({
    last: move === "." ? "draw" : move,
    columns: [...moves.slice(0, index)],
  }));
  return new Track({ times }, { boards });
}

function playbackOf(track) {
  const timers = new Map();
  const after = (wait, act) => {
    timers.set(act, wait);
    return () => timers.delete(act);
  };
  /** Lets it play to the end, and gives each wait. */
  const waits = () => Array.from(timers, ([act, wait]) => act() ?? wait);
  return [new Playback(track, { after }), waits];
}

test("the same moves in another order are no divergence", () => {
  assert.equal(game("ab.c").divergence(game("ba.c")), null);
  assert.equal(game("ab.cd").divergence(game("ba.ce")), 5);
});

test("a game that stops early diverges where it stops", () => {
  assert.equal(game("a.b").divergence(game("a.b.c")), 3);
  assert.equal(game("a.b.c").divergence(game("a.b")), 4);
});

test("two games are lined up by their draws", () => {
  const [short, long] = [game("a.b"), game("xyz.w")];
  assert.deepEqual(
    long.boards.map((_, index) => short.beside(long, index)),
    [0, 1, 1, 1, 2, 3],
  );
});

test("it plays at the pace of the game, but cuts a long thought short", () => {
  const [playback, waits] = playbackOf(game("abc", [1000, 1010, 61_000]));
  playback.faster();
  playback.togglePlay();
  assert.deepEqual(waits(), [500, 30, 2000]);
  assert.deepEqual([playback.index, playback.pause], [3, null]);
});

test("at the end it plays from the deal, and a step stops it", () => {
  const [playback, waits] = playbackOf(game("abc"));
  playback.go(99);
  playback.togglePlay();
  assert.equal(playback.index, 0);
  playback.go(1);
  assert.deepEqual(waits(), []);
});

test("skipping stops just before each draw", () => {
  const [playback] = playbackOf(game("ab.cd.e"));
  const stops = [1, 1, 1, 1, -1, -1, -1].map((by) => playback.skip(by) ?? playback.index);
  assert.deepEqual(stops, [2, 5, 7, 7, 5, 2, 0]);
});

test("showing the game that is compared swaps the two, at the same draw", () => {
  const [mine, theirs] = [game("ab.c"), game("x.y")];
  const [playback] = playbackOf(mine);
  playback.compare(theirs);
  playback.go(4);
  playback.show(theirs);
  assert.equal(playback.other, mine);
  assert.deepEqual([playback.index, playback.parting], [2, 1]);
});
