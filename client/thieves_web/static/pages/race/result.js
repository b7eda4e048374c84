/** The result, and what can follow it. */

import { isPractice } from "../../client/state.js";
import { clockFace, dotted, ordinal, sentence } from "../../client/words.js";
import { chart } from "../../parts/chart.js";
import { chat } from "../../parts/chat.js";
import { h } from "../../parts/dom.js";
import { heading } from "../../parts/frame.js";
import { icon } from "../../parts/icons.js";
import { proof } from "../../parts/proof.js";
import { byTable, racerLink, tableName } from "../../parts/scores.js";
import { table } from "../../parts/table.js";
import { actions, button, linkButton, once, panel, primary } from "../../parts/widgets.js";
import { replayRoute } from "../../protocol/links.js";
import { challengeButton } from "../people.js";
import { dealAgain } from "./opening.js";
import { readyButton, waitingStatus } from "./room.js";

/** @import {App, Page} from "../../app.js" */
/** @import {State} from "../../client/state.js" */
/** @import {Child} from "../../parts/dom.js" */
/** @import {Visit} from "./screen.js" */

const SECRET = "Others are still playing this deal, so it stays secret for now.";
const COLUMNS = [
  { heading: "Place" },
  { heading: "Player" },
  { heading: "Home", right: true },
  { heading: "At", right: true },
];

/** A game that is over, which a match keeps on show until the next begins. @typedef {ReturnType<typeof played>} Played */

/** @param {State} state */
export const played = ({ race, result, chart: reached, dealCheck, comment }) => ({
  race: /** @type {Wire.RaceView} */ (race),
  ended: /** @type {Wire.Result} */ (result),
  reached,
  dealCheck,
  comment,
});

/** Empty unless I have a game that can be reviewed. @param {Played} game */
function lessonsRoute({ race, ended }) {
  const mine = ended.places.find((it) => it.seat === race.you);
  return mine && !ended.secret ? replayRoute(ended.race, { player: mine.name, review: true }) : "";
}

/** @param {App} app @param {Visit} visit @returns {Page} */
export function result(app, visit) {
  const { state } = app.client;
  const send = once((/** @type {"yes" | "no"} */ answer) => app.send({ type: "rematch", answer }));
  /** @param {"yes" | "no"} answer */
  const rematch = (answer) => () => send(answer);
  return {
    view() {
      const game = played(state);
      const { race, ended } = game;
      const { text, code } = race.rematch;
      const rivals = ended.places.filter((it) => it.seat !== race.you && !it.bot && !it.ghost);
      return page(app, game, [
        text && h("p.news", { role: "status" }, text),
        actions(
          isPractice(race) && primary("New deal", () => dealAgain(app, race, false), { "data-key": "n" }),
          isPractice(race) &&
            button("Restart this deal", () => dealAgain(app, race, true), { "data-key": "r" }),
          (code === "offer" || code === "accept") && primary("Rematch", rematch("yes"), { "data-key": "r" }),
          code === "accept" && button("Decline", rematch("no")),
          code === "withdraw" && button("Withdraw the offer", rematch("no")),
          app.mayPlay &&
            !race.event &&
            rivals.length === 1 &&
            challengeButton(app, rivals[0].name, race.game.name),
          lessonsRoute(game) && linkButton("Review my game", `#${lessonsRoute(game)}`, { "data-key": "l" }),
          !ended.secret && linkButton("Replay", `#/replay/${ended.race}`, { "data-key": "v" }),
          button("Boards", () => Object.assign(visit, { showsBoards: true }), { "data-key": "b" }),
          button(race.event ? "Standings" : "Home", visit.back),
          state.event?.season &&
            linkButton("Season's table", `#/season/${encodeURIComponent(state.event.season)}`),
        ),
      ]);
    },
  };
}

/** The last game's result, while the players get ready for the next.
 * @param {App} app @param {Visit} visit @returns {Page} */
export function betweenGames(app, visit) {
  const { state } = app.client;
  const game = /** @type {Played} */ (visit.lastGame);
  return {
    view: () =>
      page(app, game, [
        state.race?.note && state.race.ready_by > 0 && h("p.news", sentence(state.race.note)),
        waitingStatus(app),
        actions(readyButton(app)),
      ]),
  };
}

/** @param {App} app @param {Played} game @param {Child} next what can follow it */
function page(app, { race, ended, reached, dealCheck, comment }, next) {
  const { event } = app.client.state;
  const practice = isPractice(race);
  const corrected = event?.race === race.race && event.correction;
  const won = ended.headline.tone === "good" && !corrected;
  const time = Math.max(race.elapsed, ...ended.places.map((place) => place.time));
  return [
    h(
      ".hero.verdict",
      { role: "status", class: won && "won" },
      icon(won ? "trophy" : "flag"),
      heading(
        corrected ? "Results corrected" : ended.headline.text,
        ended.remark || dotted(race.game.title, race.detail),
      ),
    ),
    corrected ? h("p.news", sentence(corrected)) : race.you === null && comment && h("p.news", comment),
    next,
    h(
      ".pair",
      panel(
        corrected ? "As it was played" : "Result",
        places(ended, race, practice),
        ended.par_words && h("p", ended.par_words),
        ended.secret ? h("p.faint", SECRET) : proof(dealCheck, ended),
      ),
      panel("Cards home", chart(reached, ended.places, time, race)),
    ),
    !practice && panel("Chat", chat(app)),
  ];
}

/** @param {Wire.Result} ended @param {Wire.RaceView} race @param {boolean} practice */
function places(ended, race, practice) {
  /** @param {Wire.Place} it */
  function row(it) {
    const rating =
      it.rating !== null && `${it.rating} (${it.rating_change < 0 ? "" : "+"}${it.rating_change})`;
    return [
      practice && ended.places.length === 1 ? "–" : ordinal(it.place),
      [racerLink(it), " ", h("small", dotted(it.status !== "done" && it.status, rating))],
      h("b", it.home),
      it.home ? clockFace(it.time) : "",
    ];
  }
  return byTable(ended.places).map((seats, _, tables) => {
    const title = tables.length > 1 && tableName(race, seats[0].table);
    const mine = seats.findIndex((it) => it.seat === race.you);
    return [title && h("h3", title), table(title || "Places", COLUMNS, seats.map(row), mine)];
  });
}
