import assert from "node:assert/strict";
import test from "node:test";
import { layOut, overlap, tileBoxes } from "../../client/thieves_web/static/board/layout.js";

const TABLES = { phone: [360, 470], sideways: [675, 390], laptop: [1093, 768], television: [1560, 1080] };

for (const [name, [width, height]] of Object.entries(TABLES)) {
  test(`on a ${name} every pile and buried card is in view, and none covers another`, () => {
    for (const columns of [8, 10, 13]) {
      const buried = 103 - columns * 4;
      const layout = layOut(width, height, { columns, longest: 16, buried, played: true });
      const boxes = [
        ...layout.columns,
        ...layout.homes,
        layout.stock,
        layout.waste,
        ...tileBoxes(layout, buried),
      ];
      assert.equal(layout.columns.length, columns);
      for (const [index, box] of boxes.entries()) {
        assert.ok(overlap(box, { x: 0, y: 0, width, height }) > box.width * box.height - 0.01);
        assert.ok(boxes.slice(index + 1).every((other) => overlap(box, other) < 0.01));
      }
    }
  });
}
