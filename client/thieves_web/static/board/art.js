/** The cards' faces. Ranks are drawn as strokes, so they are as crisp on any device and need no font. */

import { rankOf, suitOf } from "../protocol/cards.js";

// In a box 20 wide and 32 high; the ten is 28 wide.
const RANKS = [
  "M0 32 10 0l10 32M3.5 23h13",
  "M1 8a9 8.3 0 0 1 18 .5C19 16.5 8 22.5 1 32h19",
  "M2 0h16L8.5 12.500c7-.5 11 3.5 11 9.5 0 11-15 13.5-19 4.5",
  "M15 32V0L0 22.500h21",
  "M18 0H4L2.5 14c7-4.5 17-1.5 17 8 0 11-15 13.5-19 4.5",
  "M14 0C6 4 .5 13 .5 22.500a9.5 9.5 0 0 0 19 0 9.5 9.5 0 0 0-19 0",
  "M0 0h19.500L7 32",
  "M10 14.500a8 7.25 0 0 0 0-14.5 8 7.25 0 0 0 0 14.5 9.5 8.75 0 0 1 0 17.5 9.5 8.75 0 0 1 0-17.5",
  "M6 32c8-4 13.5-13 13.5-22.500a9.5 9.5 0 0 0-19 0 9.5 9.5 0 0 0 19 0",
  "m-1 4 4-4v32M12 8a7.5 8 0 0 1 15 0v16a7.5 8 0 0 1-15 0z",
  "M8 0h9v23a8.3 9 0 0 1-16.6 0",
  "M0 10a10 10 0 0 1 20 0v11a10 10 0 0 1-20 0zm12 13 10 10",
  "M1 0v32M19 0 1 19m7-7 12 20",
];

// Each is 100 across, around the origin.
export const SUIT_SHAPES = [
  "M-22-27a22 22 0 0 1 44 0 22 22 0 0 1-44 0M-49 13a22 22 0 0 1 44 0 22 22 0 0 1-44 0M5 13a22 22 0 0 1 44 0 " +
    "22 22 0 0 1-44 0M-9-10H9L4 14c0 16 5 28 13 35h-34c8-7 13-19 13-35zM-9 3H9v14H-9z",
  "M0-52Q18-23 42 0 18 23 0 52-18 23-42 0-18-23 0-52z",
  "M0 47C-14 29-48 8-48-19c0-16 11-26 25-26C-12-45-3-38 0-28 3-38 12-45 23-45c14 0 25 10 25 26C48 8 14 29 0 47z",
  "M0-51C14-31 46-13 46 11c0 14-10 22-22 22-9 0-16-4-20-11 1 12 5 21 13 27h-34c8-6 12-15 13-27-4 7-11 11-20 11" +
    "-12 0-22-8-22-22C-46-13-14-31 0-51z",
];

// For the ranks 2 to 10: the rows, from 0 to 1, of the pips at both sides and of those in the middle.
const PIPS = [
  [[], [0.1, 0.9]],
  [[], [0, 0.5, 1]],
  [[0.1, 0.9], []],
  [[0.05, 0.95], [0.5]],
  [[0, 0.5, 1], []],
  [[0, 0.5, 1], [0.25]],
  [
    [0, 0.5, 1],
    [0.25, 0.75],
  ],
  [[0, 1 / 3, 2 / 3, 1], [0.5]],
  [
    [0, 1 / 3, 2 / 3, 1],
    [1 / 6, 5 / 6],
  ],
];

const SUIT_COLOUR = "currentColor";
const PAPER = "var(--card)";
const INK = "#17211d";
const GOLD = "#dfa52e";
const SKIN = "#f0cba4";
const HAIR = "#7a4a28";
const LIPS = "#b8323a";

// The courts are thieves, so all three wear masks. Each is a list of a colour and a shape.
const ROBE = [SUIT_COLOUR, "M14 132c0-20 12-28 26-31h20c14 3 26 11 26 31z"];
const HEAD = [SKIN, "M36 70h28v14c0 7-3 12-8 15v6l-6 5-6-5v-6c-5-3-8-8-8-15z"];
const MASK = [
  [INK, "M34 75q8-3 16 0 8-3 16 0v6q-7 7-16 1-9 6-16-1z"],
  [PAPER, "M39.5 79q3.5-3.5 7.5 0-4 3-7.5 0M53 79q4-3.5 7.5 0-3.5 3-7.5 0"],
];
const COLLAR = [GOLD, "m40 101 10 9 10-9 6 2-16 14-16-14z"];
const COURTS = [
  [
    [GOLD, "M57 62c2-12 12-18 24-17-2 11-10 18-22 20z"],
    [HAIR, "M33 68h34v22q-3 4-7 2H40q-4 2-7-2z"],
    ROBE,
    HEAD,
    COLLAR,
    [SUIT_COLOUR, "M29 69c-2-11 10-16 22-16s20 6 17 15z"],
    [GOLD, "M33 66h34v5H33z"],
    [INK, "M46 91q5 2 9-1-3 6-9 1"],
  ],
  [
    [HAIR, "M35 66h30c7 12 2 22 9 36-12 8-36 8-48 0 7-14 2-24 9-36"],
    ROBE,
    HEAD,
    COLLAR,
    [GOLD, "m36 71-4-15 10 6 8-13 8 13 10-6-4 15z"],
    [SUIT_COLOUR, "m50 60 3 4-3 4-3-4z"],
    [LIPS, "M45 91q3-2.5 5-1 2-1.5 5 1-5 5-10 0"],
  ],
  [
    [HAIR, "M33 68h34l2 26H31z"],
    ROBE,
    HEAD,
    COLLAR,
    [HAIR, "M36 85q5 6 14 2 9 4 14-2c1 12-6 20-14 25-8-5-15-13-14-25"],
    [SKIN, "M45 92h10q-5 4-10 0"],
    [GOLD, "m34 71-3-23 9 10 4-13 6 11 6-11 4 13 9-10-3 23z"],
    [SUIT_COLOUR, "M34 65h32v2.500H34z"],
  ],
];

/** @param {number} suit @param {number} x @param {number} y @param {number} size */
const pip = (suit, x, y, size, colour = SUIT_COLOUR) =>
  `<path fill="${colour}" transform="translate(${x} ${y}) scale(${size / 100})" d="${SUIT_SHAPES[suit]}"/>`;

/** @param {number} rank @param {number} x @param {number} y @param {number} height */
const figure = (rank, x, y, height, narrow = 1) =>
  `<path class="rank" transform="translate(${x} ${y}) scale(${(narrow * height) / 32} ${height / 32})" d="${RANKS[rank - 1]}"/>`;

/** @param {number} rank */
const portrait = (rank) =>
  [...COURTS[rank - 11], ...MASK].map(([colour, shape]) => `<path fill="${colour}" d="${shape}"/>`).join("");

/** @param {number} rank @param {number} suit */
function picture(rank, suit) {
  if (rank === 1) return `<circle class="tint" cx="50" cy="84" r="38"/>${pip(suit, 50, 84, 48)}`;
  if (rank > 10) {
    const frame = '<rect class="tint" x="8" y="39" width="84" height="93" rx="5"/>';
    return frame + portrait(rank) + pip(suit, 50, 124, 10, PAPER);
  }
  const [sides, middle] = PIPS[rank - 2];
  /** @param {number} x @param {number[]} rows */
  const line = (x, rows) => rows.map((row) => pip(suit, x, 53 + 68 * row, rank > 8 ? 19 : 22)).join("");
  return line(26, sides) + line(50, middle) + line(74, sides);
}

/** A tile is a card under the top of the waste. @typedef {"large" | "small" | "tile"} Face */

/** How much of a covered card must show for its whole index to, as a share of its width. */
export const INDEX_HEIGHT = { large: 0.33, small: 0.56 };

/** @type {Record<Face, (rank: number, suit: number) => string>} */
const FACES = {
  large: (rank, suit) =>
    `<g class="index">${figure(rank, 10, 9, 21)}</g><g class="index right">${pip(suit, 80, 19.5, 25)}</g>` +
    picture(rank, suit),
  small: (rank, suit) =>
    `<g class="index">${rank === 10 ? figure(rank, 10, 11, 36, 1.05) : figure(rank, 12, 11, 36, 1.15)}</g>` +
    `<g class="index right">${pip(suit, 74, 29, 41)}</g>` +
    (rank > 10 ? `<g transform="translate(6 23.8) scale(.88)">${portrait(rank)}</g>` : pip(suit, 50, 97, 62)),
  tile: (rank, suit) =>
    (rank === 10 ? figure(rank, 17, 18, 72, 1.1) : figure(rank, 24, 18, 72, 1.15)) + pip(suit, 50, 146, 76),
};

/** @type {Map<string, Element>} */
const drawn = new Map();

/** @param {number} card face up @param {Face} face */
export function cardArt(card, face) {
  let art = drawn.get(face + card);
  if (!art) {
    art = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    art.setAttribute("viewBox", face === "tile" ? "0 0 100 195" : "0 0 100 140");
    art.setAttribute("preserveAspectRatio", "xMidYMin slice");
    // Only this file's own shapes go in here, never anyone's text.
    art.innerHTML = FACES[face](rankOf(card), suitOf(card));
    drawn.set(face + card, art);
  }
  return art.cloneNode(true);
}
