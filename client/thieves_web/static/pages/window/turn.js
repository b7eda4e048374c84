/** Where I stand in a window, and what I can do about it. */

import { sentence, spoken } from "../../client/words.js";
import { chart } from "../../parts/chart.js";
import { h } from "../../parts/dom.js";
import { proof } from "../../parts/proof.js";
import { rules } from "../../parts/rules.js";
import { actions, button, fold, linkButton, list, panel, primary } from "../../parts/widgets.js";
import { randomBytes, toHex } from "../../protocol/bytes.js";
import { replayRoute } from "../../protocol/links.js";
import { takeSeat } from "../race/opening.js";
import { playDuel } from "../race/queue.js";

/** @import {App} from "../../app.js" */
/** @import {State} from "../../client/state.js" */

/** @param {App} app @param {Wire.WindowView} view */
export function myTurn(app, view) {
  const { window, game, options, turn, phase, seed, number } = view;
  const revealed = seed.length > 0 || number !== "";
  /** @param {boolean} block */
  const decline = async (block) => (await app.send({ type: "decline", window, block })) && app.go("/");
  const facts = [
    view.par_words && h("p", view.par_words),
    h("p", spoken(view.attendance)),
    view.note && h("p.news", sentence(view.note)),
    proof(app.client.state.windowCheck, view),
  ];
  if (turn === "waiting" && phase === "open") {
    const dealt = view.commitment.length > 0 || !options.winnable;
    const begin = dealt && primary("Ready", () => app.send({ type: "begin", window }));
    return panel(
      view.event || view.entered === 2 || view.rated ? spoken(view.headline) : "Your turn",
      facts,
      list(view.terms),
      begin,
      actions(
        view.may_decline && [
          button("Decline", () => decline(false)),
          button("Decline and block", () => decline(true)),
        ],
        view.opener &&
          !view.played &&
          button("Call it off", () => app.send({ type: "close_challenge", window })),
      ),
      fold("How to play", rules(game)),
    );
  }
  function practise() {
    const deal = number ? { number } : { seed: toHex(seed) };
    const record = JSON.stringify({ game: game.name, take_back: options.take_back, ...deal });
    takeSeat(app, { type: "retry", record, key: randomBytes(16) });
  }
  return panel(
    view.headline.text,
    facts,
    phase !== "over" && h("p.faint", "The replays stay secret until nobody can still play."),
    actions(
      turn === "playing" && primary("Back to my game", () => app.send({ type: "follow_window", window })),
      view.rated && turn === "played" && primary("Play another", () => playDuel(app, game.name)),
      view.may_challenge_back &&
        button("Challenge back", () => app.send({ type: "challenge_back", window }), {
          class: !view.rated && "primary",
        }),
      revealed &&
        turn === "played" &&
        linkButton("Review my game", `#${replayRoute(window, { review: true })}`),
      revealed && linkButton("Replay", `#/replay/${window}`),
      revealed && app.mayPlay && button("Practise this deal", practise),
    ),
  );
}

/** Of the attempt that I have just played, beside its ghosts. @param {State} state */
export const myChart = ({ race, result, chart: reached, racers }) =>
  race && race.you !== null && result && panel("Cards home", chart(reached, racers, race.elapsed));
