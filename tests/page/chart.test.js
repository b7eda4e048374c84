import assert from "node:assert/strict";
import test from "node:test";

globalThis.history = {};
const { chart } = await import("../../client/thieves_web/static/parts/chart.js");

test("a chart calls its tables what the race does", () => {
  const racers = [0, 1, 2, 3].map((seat) => ({ seat, name: `P${seat}`, home: 1, table: seat >> 1 }));
  const named = (table_names) =>
    JSON.stringify(chart({}, racers, 1000, { table_names })).match(/Table \d|Final|Third/g);
  assert.deepEqual(named([]), ["Table 1", "Table 1", "Table 2", "Table 2"]);
  assert.deepEqual(named(["Final", "Third"]), ["Final", "Final", "Third", "Third"]);
});
