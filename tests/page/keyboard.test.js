import assert from "node:assert/strict";
import test from "node:test";
import { keyOf } from "../../client/thieves_web/static/parts/keyboard.js";

const PRESSES = [
  ["Russian", "г", "KeyU", "", "u"],
  ["Russian with Shift", "Г", "KeyU", "Shift", "U"],
  ["Russian", "ъ", "BracketRight", "", "]"],
  ["Caps Lock", "U", "KeyU", "", "u"],
  ["Caps Lock with Shift", "u", "KeyU", "Shift", "U"],
  ["German", "=", "Digit0", "Shift", "="],
  ["German", "/", "Digit7", "Shift", "/"],
  ["German", "]", "Digit9", "AltGraph", "]"],
  ["German", "y", "KeyZ", "", "y"],
  ["German", "Dead", "Equal", "", "="],
  ["French", "-", "Digit6", "", "6"],
  ["French", "6", "Digit6", "Shift", "6"],
  ["French", "w", "KeyZ", "", "w"],
  ["any", "Escape", "Escape", "", "Escape"],
  ["any", " ", "Space", "", " "],
];

for (const [layout, key, code, held, meant] of PRESSES) {
  test(`${layout}: "${key}" at ${code} means "${meant}"`, () => {
    assert.equal(
      keyOf({ key, code, shiftKey: held === "Shift", getModifierState: (it) => it === held }),
      meant,
    );
  });
}
