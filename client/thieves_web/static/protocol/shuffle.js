/** From a secret seed or a public number to a deck, so that the page can check what it was dealt. */

import { fromNumber, joined, utf8 } from "./bytes.js";
import { makeCard } from "./cards.js";
import { DECK_SIZE, SUITS } from "./generated.js";
import { sha256 } from "./sha256.js";

const FIRST_LONG_NUMBER = 32000n;
const TWISTER_WORDS = 624;

/** The hash that players get before the first card. @param {Uint8Array} seed */
export const commitment = (seed) => sha256(joined(utf8("thieves commitment 1\0"), seed));

/** @param {Uint8Array} seed */
export function secretDeck(seed) {
  /** @type {number[]} */
  const stream = [];
  let block = 0;
  return shuffled(SUITS, (choices) => {
    for (;;) {
      if (!stream.length)
        stream.push(...sha256(joined(utf8("thieves shuffle 1\0"), seed, fromNumber(block++, 4))));
      const byte = Number(stream.shift());
      // Bytes in the last, partial lap would favour the low positions.
      if (byte < 256 - (256 % choices)) return byte % choices;
    }
  });
}

/** The deck of PySolFC's deal of this number. @param {bigint} number */
export function numberedDeck(number) {
  const random = twister(number);
  let state = number;
  return shuffled("CSHD", (choices) => {
    if (number >= FIRST_LONG_NUMBER) return Math.floor(random() * choices);
    state = (214013n * state + 2531011n) % 2n ** 31n;
    return Number(state >> 16n) % choices;
  }).reverse();
}

/** @param {string} suits in the order of a new pack @param {(choices: number) => number} pick */
function shuffled(suits, pick) {
  const deck = Array.from({ length: DECK_SIZE }, (_, at) =>
    makeCard((at % 13) + 1, SUITS.indexOf(suits[Math.floor(at / 13) % 4])),
  );
  for (let position = DECK_SIZE - 1; position > 0; position--) {
    const other = pick(position + 1);
    [deck[position], deck[other]] = [deck[other], deck[position]];
  }
  return deck;
}

/** Python's `random.Random(seed).random`: the Mersenne Twister, seeded by an array. @param {bigint} seed */
function twister(seed) {
  const key = [];
  for (let rest = seed; rest; rest >>= 32n) key.push(Number(BigInt.asUintN(32, rest)));
  const words = new Uint32Array(TWISTER_WORDS).fill(19650218);
  /** @param {number} at @param {number} factor */
  const spread = (at, factor) => Math.imul(words[at - 1] ^ (words[at - 1] >>> 30), factor);
  for (let at = 1; at < TWISTER_WORDS; at++) words[at] = spread(at, 1812433253) + at;
  for (let round = 0; round < 2 * TWISTER_WORDS - 1; round++) {
    const [at, part] = [1 + (round % (TWISTER_WORDS - 1)), round % key.length];
    if (round < TWISTER_WORDS) words[at] = (words[at] ^ spread(at, 1664525)) + key[part] + part;
    else words[at] = (words[at] ^ spread(at, 1566083941)) - at;
    if (at === TWISTER_WORDS - 1) words[0] = words[at];
  }
  words[0] = 0x80000000;

  let index = 0;
  function next() {
    const at = index++ % TWISTER_WORDS;
    const pair = (words[at] & 0x80000000) | (words[(at + 1) % TWISTER_WORDS] & 0x7fffffff);
    words[at] = words[(at + 397) % TWISTER_WORDS] ^ (pair >>> 1) ^ (pair & 1 ? 0x9908b0df : 0);
    let word = words[at] ^ (words[at] >>> 11);
    word ^= (word << 7) & 0x9d2c5680;
    word ^= (word << 15) & 0xefc60000;
    return word ^ (word >>> 18);
  }
  return () => ((next() >>> 5) * 2 ** 26 + (next() >>> 6)) / 2 ** 53;
}
