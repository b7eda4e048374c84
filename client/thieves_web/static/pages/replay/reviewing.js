/** Asking for a game's review, and the dialog that waits for it. */

import { spellRecord } from "../../client/track.js";
import { h } from "../../parts/dom.js";
import { button } from "../../parts/widgets.js";

/** @import {App} from "../../app.js" */
/** @import {Track} from "../../client/track.js" */
/** @import {Child} from "../../parts/dom.js" */

/** One game is reviewed at a time. @param {App} app @param {(game: Track, found: Wire.Reviewed) => Child} view */
export function reviewer(app, view) {
  const { latest } = app.client.state;
  /** @type {Map<Track, Wire.Reviewed>} */
  const reviews = new Map();
  /** @type {Track | null} */
  let busyWith = null;

  function progress() {
    const bar = { "aria-label": "Reviewing", value: latest.reviewing?.done, max: latest.reviewing?.total };
    return busyWith && h(".review", h("progress", bar));
  }

  /** @param {Track} game */
  async function open(game) {
    const shown = reviews.has(game) ? game : (busyWith ?? game);
    app.ask("Review", () => {
      const found = reviews.get(shown);
      if (found) return h(".stack.review", view(shown, found));
      return busyWith ? [h("p", "Looking for lessons…"), progress()] : button("Try again", () => open(shown));
    });
    if (busyWith || reviews.has(game)) return;
    busyWith = game;
    latest.reviewing = undefined;
    const record = spellRecord(game.record);
    const found = await app.attempt(app.client.ask({ type: "review", record }, "reviewed"));
    busyWith = null;
    if (found) reviews.set(game, found);
  }
  return { open, progress };
}
