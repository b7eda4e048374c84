/** How cards, moves, times and players are put into words. */

import { HOME, rankOf, STOCK, suitOf, WASTE } from "../protocol/cards.js";
import { FACE_DOWN, RANKS } from "../protocol/generated.js";
import { parseMove } from "../protocol/notation.js";

/** @import {Move} from "../protocol/notation.js" */

export const SUIT_NAMES = ["clubs", "diamonds", "hearts", "spades"];
const RANK_NAMES = ["ace", "2", "3", "4", "5", "6", "7", "8", "9", "10", "jack", "queen", "king"];
const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });
/** @type {Record<string, string>} */
const ENDINGS = { one: "st", two: "nd", few: "rd", other: "th" };

/** The selector keeps phones from drawing the suit as an emoji. @param {number} card */
export const cardName = (card) =>
  `${RANKS[rankOf(card) - 1].replace("T", "10")}${"♣♦♥♠"[suitOf(card)]}\ufe0e`;

/** As a screen reader should say it. @param {number} card */
export const spokenCard = (card) =>
  card >= FACE_DOWN ? "face down" : `${RANK_NAMES[rankOf(card) - 1]} of ${SUIT_NAMES[suitOf(card)]}`;

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** A server's reason as a whole sentence. @param {string} reason */
export const sentence = (reason) => capital(reason) + (/[.!?…]$/.test(reason) ? "" : ".");

/** @param {number} number @param {string} noun */
export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** @param {number} number */
export const ordinal = (number) => number + ENDINGS[ORDINALS.select(number)];

/** @param {...(string | number | false | null | undefined)} parts */
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");

/** `forty-and-eight` as `Forty and Eight`. @param {string} game */
export const titled = (game) => game.split("-").map(capital).join(" ").replace(" And ", " and ");

/** `07:42` or `1:07:42`. @param {number} milliseconds */
export function clockFace(milliseconds) {
  const seconds = Math.floor(Math.max(milliseconds, 0) / 1000);
  const face = [Math.floor(seconds / 60) % 60, seconds % 60]
    .map((it) => String(it).padStart(2, "0"))
    .join(":");
  return seconds >= 3600 ? `${Math.floor(seconds / 3600)}:${face}` : face;
}

/** `15 minutes` or `1 hour 30 minutes`. @param {number} milliseconds */
export function spellTime(milliseconds) {
  let rest = milliseconds;
  const parts = Object.entries({ day: 86_400_000, hour: 3_600_000, minute: 60_000, second: 1000 }).map(
    ([unit, size]) => {
      const number = Math.floor(rest / size);
      rest %= size;
      return number && counted(number, unit);
    },
  );
  return parts.filter(Boolean).join(" ");
}

export const myZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

/** In the viewer's own zone. @param {number} seconds Unix seconds */
export const day = (seconds) =>
  new Date(seconds * 1000).toLocaleDateString(undefined, { dateStyle: "medium" });

/** @param {number} seconds Unix seconds */
export const timeOfDay = (seconds) =>
  new Date(seconds * 1000).toLocaleTimeString(undefined, { timeStyle: "short" });

/** With the viewer's zone named, since the others may be elsewhere. @param {number} seconds Unix seconds */
export const moment = (seconds) =>
  new Date(seconds * 1000).toLocaleString(undefined, {
    weekday: "short",
    day: "numeric",
    month: "short",
    hour: "numeric",
    minute: "2-digit",
    timeZoneName: "short",
  });

/** @param {number} pile */
export const pileWords = (pile) =>
  pile === WASTE ? "the waste" : pile === HOME ? "home" : `column ${pile + 1}`;

/** @param {Move} move @param {number | null} card */
export function moveWords({ source, target, length }, card, name = cardName) {
  if (target === STOCK) return "turned the waste over";
  const cards = (card === null ? "a card" : name(card)) + (length > 1 ? ` and ${length - 1} more` : "");
  if (source === STOCK) return `drew ${cards}`;
  if (target === HOME) return `${cards} home from ${pileWords(source)}`;
  return `${cards} from ${pileWords(source)} to ${pileWords(target)}`;
}

/** @param {Wire.Board} board */
export function lastMove(board, name = cardName) {
  const move = parseMove(board.last);
  const safe = board.auto ? `${counted(board.auto, "safe card")} went home` : "";
  const words = [move ? moveWords(move, board.card, name) : board.last === "undo" && "undone", safe].filter(
    Boolean,
  );
  return words.length ? sentence(words.join(", and ")) : "";
}

/** Nothing for someone who is simply racing. @param {Wire.Racer} racer */
export function standingOf(racer) {
  if (racer.away && ["waiting", "ready", "racing"].includes(racer.status)) return "away";
  return racer.status === "racing" ? "" : racer.status === "waiting" ? "not ready" : racer.status;
}

/** @param {Wire.Sentence} sentence */
export const spoken = ({ text, date }) => (date ? text.replace("{date}", moment(date)) : text);
