/** Playing a practice deal again from its start. */

import { spellRecord } from "../../client/track.js";
import { once } from "../../parts/widgets.js";
import { randomBytes } from "../../protocol/bytes.js";

/** @import {App} from "../../app.js" */

/** Ends this game, if it is still going. A deal with no number is secret until then.
 * @param {App} app @param {Wire.RaceView} race */
async function dealTheSame(app, { race, phase, options }) {
  const key = randomBytes(16);
  if (phase === "racing" && !(await app.send({ type: "done" }))) return;
  if (options.deal) return app.send({ type: "open_race", options, key });
  // A ghost would keep the game open, and its deal secret.
  app.send({ type: "hurry" });
  const replay = await app.attempt(app.client.patiently({ type: "get_replay", race }, "replay"));
  if (replay) app.send({ type: "retry", record: spellRecord({ ...replay.records[0], moves: null }), key });
}

export const restart = once(dealTheSame);
