/** Waiting for a quick match, and what I can do meanwhile. */

import { clockFace, counted, titled } from "../../client/words.js";
import { h, ticking } from "../../parts/dom.js";
import { heading } from "../../parts/frame.js";
import { actions, button, primary } from "../../parts/widgets.js";
import { openRace } from "./opening.js";

/** @import {App, Page} from "../../app.js" */
/** @import {Visit} from "./screen.js" */

const ALONE_FOR = 3000;

/** The tap that asks for it is the player's Ready, too. @param {App} app @param {string} game */
export async function playDuel(app, game) {
  const window = (await app.send({ type: "duel", game })) && app.client.state.window?.window;
  if (!window) return;
  app.go(`/window/${window}`, { replace: true });
  app.send({ type: "begin", window });
}

/** @param {App} app @param {Visit} visit @returns {Page} */
export function queue(app, visit) {
  const { client } = app;
  let alone = false;
  /** @param {string} game @param {() => unknown} meanwhile */
  const wait = (game, meanwhile) => async () => (await app.send({ type: "wait", game })) && meanwhile();
  return {
    start: () =>
      app.after(ALONE_FOR, () => {
        alone = true;
      }),
    view() {
      const { queued } = client.state;
      if (!queued) return [h(".notice.delayed", heading("One moment…"))];
      const { game } = queued;
      const practise = () => openRace(app, { game, players: 1, prefer_winnable: true }, { replace: true });
      return [
        h(
          ".notice",
          heading(
            "Looking for a rival",
            `${titled(game)}. ${counted(queued.waiting, "player")} in the queue, you included.`,
          ),
          ticking(() => h("p.huge", { role: "timer" }, clockFace(client.now() - queued.since))),
          alone && queued.may_duel
            ? [
                primary("Play a rated game now", () => playDuel(app, game)),
                h(
                  "p.faint",
                  "The next player of about your strength gets the same deal, and you are told who won.",
                ),
              ]
            : h("p.faint", "The longer you wait, the wider the range of ratings."),
          actions(
            button("Practise meanwhile", wait(game, practise)),
            button(
              "Look around meanwhile",
              wait(game, () => app.go("/")),
            ),
            button("Leave the queue", visit.back),
          ),
        ),
      ];
    },
  };
}
