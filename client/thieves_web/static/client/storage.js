/** What this browser remembers for this server. Where storage is blocked, it lasts as long as the tab. */

const PREFIX = "thieves:";

/** A history entry's state outlives a reload, and needs no permission. @type {Record<string, unknown>} */
const fallback = { ...history.state };

export const isLasting = (() => {
  try {
    localStorage.setItem(`${PREFIX}probe`, "1");
    localStorage.removeItem(`${PREFIX}probe`);
    return true;
  } catch {
    return false;
  }
})();

/** @template T @param {string} topic @param {T} otherwise @returns {T} */
export function recall(topic, otherwise) {
  try {
    return fallback[topic] ?? JSON.parse(localStorage.getItem(PREFIX + topic) ?? "null") ?? otherwise;
  } catch {
    return otherwise;
  }
}

/** @param {string} topic @param {unknown} value */
export function remember(topic, value) {
  try {
    localStorage.setItem(PREFIX + topic, JSON.stringify(value));
    delete fallback[topic];
  } catch {
    fallback[topic] = value;
    // Safari limits how often history may be rewritten, and the cards seen change with every draw.
    if (!topic.startsWith("cards-seen")) keepInHistory();
  }
}

/** How many of this site's pages lie behind this one in the tab's history. */
let depth = -1;

export const hasWayBack = () => depth > 0;

/** Call it on each new history entry. */
export function keepInHistory(url = location.href) {
  depth = history.state?.depth ?? depth + 1;
  history.replaceState({ ...fallback, depth }, "", url);
}
