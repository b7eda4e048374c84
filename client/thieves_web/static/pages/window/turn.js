/** Where I stand in a window, and what I can do about it. */

import { DealCheck } from "../../client/deal-check.js";
import { moment, sentence, spellTime } from "../../client/words.js";
import { chart } from "../../parts/chart.js";
import { h } from "../../parts/dom.js";
import { proof } from "../../parts/proof.js";
import { bullets, rules } from "../../parts/rules.js";
import { actions, button, linkButton, panel, primary } from "../../parts/widgets.js";
import { randomBytes, toHex } from "../../protocol/bytes.js";
import { takeSeat } from "../race/opening.js";

/** @import {App} from "../../app.js" */
/** @import {State} from "../../client/state.js" */

/** @type {WeakMap<Wire.WindowView, DealCheck>} */
const checks = new WeakMap();

/** Each view's hash is noted as a promise, to hold the seed against when that comes. @param {Wire.WindowView} view */
export function notePromise(view) {
  if (checks.has(view)) return;
  const check = new DealCheck(view.game, view);
  checks.set(view, check);
  check.promised(view.commitment);
}

/** @param {App} app @param {Wire.WindowView} view */
export function myTurn(app, view) {
  const { window, game, options, turn, phase, seed, number } = view;
  const revealed = seed.length > 0 || number !== "";
  const closing = {
    open: `Open until ${moment(view.closes_at)}.`,
    closing: "Closed: the last games are being played.",
    over: "",
  }[phase];
  const facts = [
    closing && h("p", closing),
    view.note && h("p.news", sentence(view.note)),
    proof(checks.get(view) ?? null, view),
  ];
  if (turn === "waiting" && phase === "open") {
    const terms = [
      `You have one attempt, of ${spellTime(options.limit)}. Once you start, the clock runs whether or not you stay.`,
      "Most cards home wins; if level, whoever got there soonest.",
    ];
    const dealt = view.commitment.length > 0 || !options.winnable;
    const begin = dealt && primary("Ready", () => app.send({ type: "begin", window }));
    return panel(
      view.event ? view.headline.text : "Your turn",
      facts,
      bullets(terms),
      begin,
      h("details", h("summary", "How to play"), rules(game)),
    );
  }
  function practise() {
    const deal = number ? { number } : { seed: toHex(seed) };
    const record = JSON.stringify({ game: game.name, take_back: options.take_back, ...deal });
    takeSeat(app, { type: "retry", record, key: randomBytes(16) });
  }
  const mayAnswer =
    view.kind === "challenge" && turn !== null && (turn === "played" || phase === "over") && view.entered > 1;
  return panel(
    view.headline.text,
    facts,
    phase !== "over" &&
      h("p.faint", "The deal stays secret, and so do its replays, until nobody can still play."),
    actions(
      mayAnswer && primary("Challenge back", () => app.send({ type: "challenge_back", window })),
      revealed && linkButton("Replay", `#/replay/${window}`),
      revealed && app.mayPlay && button("Practise this deal", practise),
    ),
  );
}

/** Of the attempt that I have just played, beside its ghosts. @param {State} state */
export const myChart = ({ race, result, timeline, racers }) =>
  race &&
  race.you !== null &&
  result &&
  timeline.isWhole &&
  panel("Cards home", chart(timeline, racers, race.elapsed));
