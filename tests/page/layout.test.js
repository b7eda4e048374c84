import assert from "node:assert/strict";
import test from "node:test";
import { layOut, overlap, shareLanes, tileBoxes } from "../../client/thieves_web/static/board/layout.js";

const TABLES = { phone: [360, 470], sideways: [675, 390], laptop: [1093, 768], television: [1560, 1080] };

for (const [name, [width, height]] of Object.entries(TABLES)) {
  test(`on a ${name} every pile and buried card is in view, and none covers another`, () => {
    for (const columns of [8, 10, 13]) {
      const buried = 103 - columns * 4;
      const plan = layOut(width, height, { columns, longest: 16, buried, played: true, twoRows: true });
      const layout = shareLanes(
        plan,
        Array.from({ length: columns }, (_, pile) => (pile * 7) % 17),
      );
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

const NEEDS = { columns: 10, longest: 16, buried: 63, played: true };

test("on an upright phone two rows make the cards much larger, and one row can still be had", () => {
  const width = (twoRows) => layOut(...TABLES.phone, { ...NEEDS, twoRows }).columns[0].width;
  assert.ok(width(true) >= 56 && width(false) >= 34 && width(false) <= 36);
});

test("the waste reads as text does, and its next card is always in the same corner", () => {
  for (const size of Object.values(TABLES)) {
    const layout = layOut(...size, NEEDS);
    const oldestFirst = tileBoxes(layout, 63).reverse();
    assert.deepEqual(
      oldestFirst,
      oldestFirst.toSorted((one, other) => one.y - other.y || one.x - other.x),
    );
    const corner = ([{ x, y, width, height }]) => [Math.round(x + width), Math.round(y + height)];
    assert.deepEqual(corner(tileBoxes(layout, 63)), corner(tileBoxes(layout, 1)));
  }
});
