import assert from "node:assert/strict";
import test from "node:test";
import { elapsed, Timeline } from "../../client/thieves_web/static/client/timeline.js";

test("a card that is taken back from home loses its time", () => {
  const timeline = new Timeline();
  for (const [time, home] of [0, 2, 1, 3].entries()) timeline.note([{ seat: 0, home }], time);
  assert.deepEqual(timeline.reached, { 0: [1, 3, 3] });
  assert.ok(timeline.isWhole);
});

test("it is not whole for someone who came midway, until the server's chart comes", () => {
  const [late, charted] = [new Timeline(), new Timeline({ seats: { 0: [900] } })];
  for (const it of [late, charted]) it.note([{ seat: 0, home: 2 }], 800);
  assert.deepEqual([late.isWhole, charted.isWhole], [false, true]);
  assert.deepEqual(charted.reached, { 0: [900, 900] });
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
