/** Asking where the race between two games turned, once for each pair. */

import { spellRecord } from "../../client/track.js";

/** @import {App} from "../../app.js" */
/** @import {Track} from "../../client/track.js" */

/** @param {App} app */
export function turningPoints(app) {
  /** @type {{pair: Track[], turn?: Wire.Compared | null}[]} */
  const asked = [];
  /** @param {Track} one @param {Track} other */
  const find = (one, other) => asked.find(({ pair }) => pair.includes(one) && pair.includes(other));
  return {
    /** @param {Track} one @param {Track} other */
    known: (one, other) => find(one, other)?.turn,
    /** @param {Track} one @param {Track} other */
    async ask(one, other) {
      if (find(one, other)) return;
      const entry = asked[asked.push({ pair: [one, other] }) - 1];
      const records = { record: spellRecord(one.record), other: spellRecord(other.record) };
      entry.turn = await app.attempt(app.client.patiently({ type: "compare", ...records }, "compared"));
    },
  };
}
