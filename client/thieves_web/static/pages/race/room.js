/** The waiting room. */

import { recall } from "../../client/storage.js";
import { counted, dotted, standingOf } from "../../client/words.js";
import { chat } from "../../parts/chat.js";
import { h, ticking } from "../../parts/dom.js";
import { heading } from "../../parts/frame.js";
import { rules } from "../../parts/rules.js";
import { inviteLink, shareBox, watchLink } from "../../parts/share.js";
import { actions, button, iconButton, list, panel, person, primary } from "../../parts/widgets.js";

/** @import {App, Page} from "../../app.js" */
/** @import {Visit} from "./screen.js" */

const MOST_EMPTY_SEATS_SHOWN = 3;

/** What the race waits for, and where the wait is short, how long is left. @param {App} app */
export function waitingStatus({ client }) {
  const { waiting, ready_by } = /** @type {Wire.RaceView} */ (client.state.race);
  if (!ready_by) return h("p", { role: "status" }, waiting.text);
  const [before, after] = waiting.text.split("{left}");
  return ticking(() => {
    const seconds = Math.max(Math.ceil((ready_by - client.now()) / 1000), 0);
    return h("p.ready-clock", { role: "timer" }, before, h("b", counted(seconds, "second")), after);
  });
}

/** Null unless the race waits for me to say so. @param {App} app */
export const readyButton = (app) =>
  app.client.state.race?.waiting.code === "ready"
    ? primary("Ready", () => app.send({ type: "ready" }), { "data-key": "r Enter Space" })
    : null;

/** @param {App} app @param {Visit} visit @returns {Page} */
export function room(app, visit) {
  const { state } = app.client;
  const current = () => /** @type {Wire.RaceView} */ (state.race);
  const { options, you, event, game_number } = current();
  const onlyBots = options.bots.length > 0 && options.bots.length === options.players - 1;
  const seats = () => state.progress?.seats ?? options.players;

  /** @param {Wire.Racer} racer */
  const seat = (racer) =>
    h(
      "li",
      { key: racer.seat, class: racer.seat === you && "mine" },
      h("span.name", person(racer.name), racer.rating !== null && h("small", ` ${racer.rating}`)),
      h("span.badge", { class: standingOf(racer) === "ready" && "good" }, standingOf(racer)),
      current().opener &&
        racer.seat !== you &&
        !racer.bot &&
        iconButton("close", `Free the seat of ${racer.name}`, () =>
          app.send({ type: "free_seat", seat: racer.seat, name: racer.name }),
        ),
    );

  function leave() {
    if (state.seated && !event) app.client.leave();
    visit.back();
  }

  function players() {
    const missing = Math.max(seats() - state.racers.length, 0);
    const empty =
      missing > MOST_EMPTY_SEATS_SHOWN ? [counted(missing, "empty seat")] : Array(missing).fill("Empty seat");
    const { opener } = current();
    return panel(
      "Players",
      h(
        "ul.seats",
        [...state.racers].sort((one, other) => one.seat - other.seat).map(seat),
        empty.map((words) => h("li.faint", words)),
      ),
      waitingStatus(app),
      readyButton(app) ??
        (state.me && !event && button("Not yet", () => app.send({ type: "ready", ready: false }))),
      actions(
        opener &&
          (missing > 0 || state.racers.some((racer) => racer.away)) &&
          state.racers.length > 1 &&
          button("Start without the rest", () => app.send({ type: "start" })),
        button("Leave", leave),
        opener && state.racers.length > 1 && button("Cancel the race", () => app.send({ type: "cancel" })),
      ),
    );
  }

  function invites() {
    const { join, rated, opener } = current();
    if (!join.length || rated || event || !opener || state.racers.length >= seats()) return null;
    return panel("Invite", shareBox(app, "Send this link to race", inviteLink(app, join)));
  }

  return {
    // Nobody needs to tell a bot that they are ready. Between games there is a result to read first.
    start: () => onlyBots && you !== null && game_number === 1 && app.send({ type: "ready" }),
    view() {
      const race = current();
      const howTo = h(
        "details",
        { open: !recall("learnt", false) },
        h("summary", "How to play"),
        rules(race.game),
      );
      return [
        heading(race.game.title, dotted("Waiting room", race.detail)),
        h(
          ".pair",
          h(".stack", invites(), players(), panel("Chat", chat(app))),
          panel("This race", list(race.terms), actions(watchLink(app, race)), howTo),
        ),
      ];
    },
  };
}
