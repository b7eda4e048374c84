/** Retrying from the middle of a game: a practice game on its deal, in which its first moves are played. */

import { spellRecord } from "../../client/track.js";
import { h } from "../../parts/dom.js";
import { randomBytes } from "../../protocol/bytes.js";
import { Refusal } from "../../protocol/errors.js";

/** @import {App} from "../../app.js" */

const MOVES_AT_ONCE = 50;
const TOO_FAST_REST = 2000;
const DEAL_POLL = 30;

/** @param {number} milliseconds */
const rest = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

/** Closing its dialog, or leaving the page, gives it up.
 * @param {App} app @param {Wire.Record} record @param {string[]} moves those to play first */
export async function retryFrom(app, record, moves) {
  const { client } = app;
  const count = moves.length;
  const bar = document.createElement("progress");
  const wanted = () => bar.isConnected && Boolean(bar.closest("dialog")?.open);
  bar.max = count || 1;
  bar.setAttribute("aria-label", "Moves played");
  app.ask(`Playing up to move ${count}`, () => h(".review", bar));

  async function catchUp() {
    const deal = spellRecord({ ...record, moves: null });
    await client.ask({ type: "retry", record: deal, key: randomBytes(16) });
    // The game begins a moment after its seat is granted.
    while (wanted() && !client.state.board) await rest(DEAL_POLL);
    for (let step = 0; step < count && wanted(); step = client.state.board?.step ?? count) {
      bar.value = step;
      const batch = moves.slice(step, step + MOVES_AT_ONCE);
      const sent = batch.map((move) => new Promise((settle) => client.play(move, false, settle)));
      const refusal = (await Promise.all(sent)).find((it) => it instanceof Refusal);
      if (refusal?.code === "too-fast") await rest(TOO_FAST_REST);
      else if (refusal) throw refusal;
    }
    return wanted();
  }

  const arrived = await app.attempt(catchUp());
  if (arrived) app.go(`/race/${client.state.race?.race}`);
}
