/** Line icons on a grid of 24. */

import { SUIT_SHAPES } from "../board/art.js";
import { h } from "./dom.js";

const SHAPES = {
  auto: "M12 20V9m-5 5 5-5 5 5M5 4h14",
  back: "m15 5-7 7 7 7",
  bolt: "M13 3 5 14h6l-1 7 8-11h-6z",
  bot: "M6 8h12a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2v-7a2 2 0 0 1 2-2m6 0V4M9 12.5v2m6-2v2",
  calendar: "M6 5h12a2 2 0 0 1 2 2v11a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V7a2 2 0 0 1 2-2m2-2v4m8-4v4M4 10h16",
  cards: "M11 4h7a2 2 0 0 1 2 2v11a2 2 0 0 1-2 2h-7a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2M5.5 7 4 7.5 5.5 19",
  chart: "M4 4v16h16M7 16h3v-4h4V7h5",
  chat: "M6 4h12a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2h-6l-5 4v-4H6a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2",
  check: "m5 13 4 4L19 7",
  close: "m6 6 12 12M18 6 6 18",
  first: "m17 5-7 7 7 7M6 5v14",
  flag: "M6 21V4h12l-3 4.5 3 4.500H6",
  friends: "M6 8a3 3 0 0 0 6 0 3 3 0 0 0-6 0M3 20a6 6 0 0 1 12 0m1-15a3 3 0 0 1 0 6m2 4q3 1.5 3 5",
  ghost: "M5 21V10a7 7 0 0 1 14 0v11l-3.5-3-3.5 3-3.5-3zm4.5-11v1.5m5-1.5v1.5",
  grid: "M4 4h7v7H4zm9 0h7v7h-7zM4 13h7v7H4zm9 0h7v7h-7z",
  help: "M8 8a4 4 0 1 1 6 3.500q-2 1-2 3.500m0 4.500v.01",
  hint: "M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8zm1 4h4",
  last: "m7 5 7 7-7 7M18 5v14",
  mail: "M5 5h14a2 2 0 0 1 2 2v10a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V7a2 2 0 0 1 2-2M3.5 7l8.5 6 8.5-6",
  next: "m9 5 7 7-7 7",
  pause: "M8 5v14m8-14v14",
  play: "M7 4.500v15L19 12z",
  redeal: "M19 12a7 7 0 1 1-2.5-5.400M17 3v4h-4",
  redo: "m15 4 5 5-5 5m5-5H10a5.5 5.5 0 0 0 0 11h3",
  settings: "M4 7h9m4 0h3M4 17h3m4 0h9M13 7a2 2 0 0 0 4 0 2 2 0 0 0-4 0M7 17a2 2 0 0 0 4 0 2 2 0 0 0-4 0",
  silent: "M4 9v6h3.500l4.500 4V5L7.500 9zm12 .5 5 5m0-5-5 5",
  sound: "M4 9v6h3.500l4.500 4V5L7.500 9zm11.500 0a4 4 0 0 1 0 6m3-9a8 8 0 0 1 0 12",
  trophy: "M7 4h10v5a5 5 0 0 1-10 0zm0 2H3q0 5 4.5 5M17 6h4q0 5-4.5 5M12 14v6m-4 0h8",
  undo: "M9 4 4 9l5 5M4 9h10a5.5 5.5 0 0 1 0 11h-3",
};

/** @typedef {keyof typeof SHAPES} IconName */

/** @param {IconName} name */
export const icon = (name) =>
  h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, h("path", { d: SHAPES[name] }));

/** @param {number} suit */
export const suitIcon = (suit) =>
  h(
    "svg.suit-icon",
    { viewBox: "-52 -52 104 104", "aria-hidden": "true" },
    h("path", { d: SUIT_SHAPES[suit] }),
  );
