/** Asking for a game's review, and the dialog that waits for it. */

import { spellRecord } from "../../client/track.js";
import { h } from "../../parts/dom.js";
import { button, person } from "../../parts/widgets.js";
import { nameOf } from "./games.js";

/** @import {App} from "../../app.js" */
/** @import {Track} from "../../client/track.js" */
/** @import {Child} from "../../parts/dom.js" */

/** @param {App} app @param {(game: Track, found: Wire.Reviewed) => Child} view */
export function reviewer(app, view) {
  const { latest } = app.client.state;
  /** @type {Map<Track, Wire.Reviewed>} */
  const reviews = new Map();
  /** @type {Set<Track>} */
  const awaited = new Set();

  function progress() {
    const bar = { "aria-label": "Reviewing", value: latest.reviewing?.done, max: latest.reviewing?.total };
    return awaited.size > 0 && h(".review", h("progress", bar));
  }

  /** @param {Track} game */
  async function open(game) {
    app.ask("Review", () => {
      const found = reviews.get(game);
      if (found) return h(".stack.review", h("p.faint", person(nameOf(game.record))), view(game, found));
      return awaited.has(game)
        ? [h("p", "Looking for lessons…"), progress()]
        : button("Try again", () => open(game));
    });
    if (awaited.has(game) || reviews.has(game)) return;
    awaited.add(game);
    latest.reviewing = undefined;
    const record = spellRecord(game.record);
    const found = await app.send({ type: "review", record }, "reviewed");
    awaited.delete(game);
    if (found) reviews.set(game, found);
  }
  /** @param {Track} game */
  const lessonsOf = (game) => reviews.get(game)?.lessons ?? [];
  return { open, progress, lessonsOf };
}
