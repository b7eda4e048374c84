import assert from "node:assert/strict";
import test from "node:test";
import * as words from "../../client/thieves_web/static/client/words.js";
import { eventClock } from "../../client/thieves_web/static/pages/event/words.js";

test("a clock shows hours only when it has any, and never runs below nothing", () => {
  assert.deepEqual([-5, 59_999, 462_000, 4_062_000].map(words.clockFace), [
    "00:00",
    "00:59",
    "07:42",
    "1:07:42",
  ]);
});

test("a span of time leaves out its empty units", () => {
  assert.deepEqual([5_400_000, 86_401_000].map(words.spellTime), ["1 hour 30 minutes", "1 day 1 second"]);
});

test("the teens have their own ordinals", () => {
  assert.equal(
    [1, 2, 3, 11, 12, 13, 21, 112].map(words.ordinal).join(" "),
    "1st 2nd 3rd 11th 12th 13th 21st 112th",
  );
});

test("a reason gets a capital, and a stop unless it has one", () => {
  assert.deepEqual(["too late", "is that you?"].map(words.sentence), ["Too late.", "Is that you?"]);
});

test("an event's time left leaves out the countdown, and a break is not cut short", () => {
  const face = (next_at, now) =>
    JSON.stringify(eventClock({ until: 38_000, next_at, options: { limit: 35_000 } }, now)).match(
      /\d\d:\d\d/,
    )[0];
  assert.deepEqual([face(0, 0), face(0, 8000), face(38_000, 0)], ["00:35", "00:30", "00:38"]);
});
