import assert from "node:assert/strict";
import test from "node:test";

globalThis.history = {};
const { elapsed, State } = await import("../../client/thieves_web/static/client/state.js");

const score = (home, time) => ({ type: "progress", players: [{ seat: 0, home, time }] });

test("a card that is taken back from home loses its time", () => {
  const state = new State();
  for (const [time, home] of [0, 2, 1, 3].entries()) state.take(score(home, time));
  assert.deepEqual(state.chart, { 0: [1, 3, 3] });
});

test("the server's chart corrects the seats that it has, and leaves the others", () => {
  const state = new State();
  state.take(score(2, 900));
  state.take({ type: "chart", seats: { 1: [500] } });
  assert.deepEqual(state.chart, { 0: [900, 900], 1: [500] });
  state.take({ type: "chart", seats: { 0: [100, 900] } });
  assert.deepEqual(state.chart, { 0: [100, 900], 1: [500] });
});

test("a race's clock runs only between its start and its end", () => {
  const race = { phase: "racing", starts_at: 100, ends_at: 200, elapsed: 7 };
  assert.deepEqual(
    [50, 150, 250].map((now) => elapsed(race, now)),
    [0, 50, 100],
  );
  assert.equal(elapsed({ ...race, ends_at: 0 }, 250), 150);
  assert.equal(elapsed({ ...race, phase: "paused" }, 150), 7);
});
