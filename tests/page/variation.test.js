import assert from "node:assert/strict";
import test from "node:test";
import { Variation } from "../../client/thieves_web/static/pages/replay/variation.js";
import { Refusal } from "../../client/thieves_web/static/protocol/errors.js";
import { placeIn, replayRoute, routeOf } from "../../client/thieves_web/static/protocol/links.js";

test("a refused move is left out of the line, and drops those behind it", async () => {
  const [lines, outcomes] = [[], []];
  async function patiently({ line }) {
    lines.push(line);
    if (line.endsWith("c2")) throw new Refusal("illegal", "no");
    return { board: {}, moves: line.split(" ") };
  }
  const variation = new Variation({ patiently }, {}, {}, () => {});
  const play = (move) => new Promise((settle) => variation.play(move, false, settle));
  outcomes.push(...(await Promise.all(["c1", "c2", "c3"].map(play))), await play("c4"));
  assert.deepEqual(lines, ["c1", "c1 c2", "c1 c4"]);
  assert.deepEqual(
    outcomes.map((it) => it.code),
    [undefined, "illegal", "stale", undefined],
  );
});

test("a replay's link keeps its place through a full stop, tracking and escapes", () => {
  const place = { player: "Léna & Co.", other: "50% #1", move: 23, review: true };
  const route = replayRoute("0123456789ab", place);
  for (const sent of [route, `${route}).`, `${route}&fbclid=1`, encodeURIComponent(route)]) {
    assert.deepEqual([routeOf(sent), placeIn(sent)], ["/replay/0123456789ab", place]);
  }
});
