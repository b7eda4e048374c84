/** What a link meant, before a chat app or a mail program escaped it, tracked it, or took in a full stop. */

const NAMED = /^\/(profile|season)\/(.+)/is;
const TRACKING = /[?&#][\w.-]+=.*/s;
const LAST_MARK = /[\p{P}\p{Z}\p{C}<>`~]$/u;
const REPLAY_FIELDS = /\/replay\/\w+\/?\?(.*)/is;
const MOST_READINGS = 10;

/** A page's route, or an invite with whatever follows it. @param {string} fragment as it is in the address */
export function routeOf(fragment) {
  const once = decoded(fragment);
  const twice = decoded(once);
  // Any character may be part of a name, so only the server can tell where one ends.
  const named = NAMED.exec(once) ?? NAMED.exec(twice);
  if (named) return `/${named[1].toLowerCase()}/${named[2]}`;
  const word = firstWord(twice);
  return word && !word.startsWith("/") ? twice : word || "/";
}

/** In lower case, without spaces, and without the punctuation or other text after it. @param {string} text */
export function firstWord(text) {
  const [start] = text
    .toLowerCase()
    .replace(/[\s\p{C}]/gu, "")
    .split(/[^a-z0-9_./-]/);
  return start.replace(/[_./-]+$/, "");
}

/** The names that the end of a link may stand for, from the most literal. @param {string} text */
export function readingsOf(text) {
  const readings = new Set([text, text.replace(TRACKING, "")]);
  let name = decoded(text).replace(TRACKING, "");
  while (name && readings.size < MOST_READINGS) {
    readings.add(name);
    name = LAST_MARK.test(name) ? name.replace(LAST_MARK, "") : "";
  }
  return [...readings].filter(Boolean);
}

/** A link that is cut off may end in half an escape. @param {string} text */
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Where in a replay its link leads. @typedef {{player?: string, other?: string, move?: number, review?: boolean}} ReplayPlace */

/** `move` goes last, so that a full stop after the link is not taken for a part of a name.
 * @param {string} id @param {ReplayPlace & {lesson?: number}} place */
export function replayRoute(id, { player, other, move = 0, review, lesson }) {
  const fields = Object.entries({ player, with: other, review: review && "1", lesson }).filter(
    ([, value]) => value,
  );
  const query = new URLSearchParams([...fields, ["move", move]].map((pair) => pair.map(String)));
  return `/replay/${id}?${query}`;
}

/** @param {string} fragment */
function replayFields(fragment) {
  // A name's own escapes must stay until the fields are apart.
  const readings = [fragment, decoded(fragment), decoded(decoded(fragment))];
  return new URLSearchParams(readings.map((it) => REPLAY_FIELDS.exec(it)?.[1]).find(Boolean));
}

/** The number of the lesson that is being tried, from 1, or else 0. @param {string} fragment */
export const lessonIn = (fragment) => Number(replayFields(fragment).get("lesson")) || 0;

/** As `place_in` in links.py. @param {string} fragment @returns {Required<ReplayPlace>} */
export function placeIn(fragment) {
  const fields = replayFields(fragment);
  return {
    player: fields.get("player") ?? "",
    other: fields.get("with") ?? "",
    move: Number(/^\d+/.exec(fields.get("move") ?? "")?.[0] ?? 0),
    review: fields.has("review"),
  };
}
