/** The result, and what can follow it. */

import { isPractice } from "../../client/state.js";
import { clockFace, dotted, ordinal, sentence } from "../../client/words.js";
import { chart } from "../../parts/chart.js";
import { chat } from "../../parts/chat.js";
import { h } from "../../parts/dom.js";
import { frame, heading } from "../../parts/frame.js";
import { icon } from "../../parts/icons.js";
import { keyOf } from "../../parts/keyboard.js";
import { proof } from "../../parts/proof.js";
import { table } from "../../parts/table.js";
import { actions, button, linkButton, panel, person, primary, profileLink } from "../../parts/widgets.js";
import { dealAgain } from "./opening.js";
import { restart } from "./restart.js";

/** @import {App, Page} from "../../app.js" */
/** @import {Visit} from "./screen.js" */

const SECRET = "Others are still playing this deal, so it stays secret for now.";
const COLUMNS = [
  { heading: "Place" },
  { heading: "Player" },
  { heading: "Home", right: true },
  { heading: "At", right: true },
];

/** @param {App} app @param {Visit} visit @returns {Page} */
export function result(app, visit) {
  const { state } = app.client;
  const rematch = () => app.send({ type: "rematch" });
  return {
    view() {
      const [race, ended] = /** @type {[Wire.RaceView, Wire.Result]} */ ([state.race, state.result]);
      const { event } = state;
      const practice = isPractice(race);
      const played = ended.places.some((place) => place.seat === race.you);
      const corrected = event?.race === race.race && event.correction;
      const won = ended.headline.tone === "good" && !corrected;
      const asking = state.racers
        .filter((racer) => racer.rematch && racer.seat !== race.you)
        .map((it) => it.name);
      const time = Math.max(race.elapsed, ...ended.places.map((place) => place.time));
      return frame(
        app,
        h(
          ".hero.verdict",
          { role: "status", class: won && "won" },
          icon(won ? "trophy" : "flag"),
          heading(
            corrected ? "Results corrected" : ended.headline.text,
            ended.remark || dotted(race.game.title, race.detail),
          ),
        ),
        corrected && h("p.news", sentence(corrected)),
        ended.more && h("p.news", "The next game starts in a moment."),
        asking.length > 0 &&
          h("p.news", { role: "status" }, `${asking.slice(0, 3).join(", ")} asked for a rematch.`),
        actions(
          practice && primary("New deal", () => dealAgain(app, race)),
          practice && button("Restart this deal", () => restart(app, race)),
          !practice && played && !race.event && !ended.more && primary("Rematch", rematch),
          !ended.secret && linkButton("Replay", `#/replay/${ended.race}`),
          button("Boards", () => Object.assign(visit, { showsBoards: true })),
          button(race.event ? "Standings" : "Home", visit.back),
          event?.season && linkButton("Season's table", `#/season/${encodeURIComponent(event.season)}`),
        ),
        h(
          ".pair",
          panel(
            corrected ? "As it was played" : "Result",
            places(ended, race.you, practice),
            ended.secret ? h("p.faint", SECRET) : proof(state.dealCheck, ended),
          ),
          state.timeline.isWhole && panel("Cards home", chart(state.timeline, ended.places, time)),
        ),
        !practice && panel("Chat", chat(app)),
      );
    },
    key(event) {
      const key = keyOf(event);
      const race = /** @type {Wire.RaceView} */ (state.race);
      if (key === "n" && isPractice(race)) dealAgain(app, race);
      else if (key === "r" && isPractice(race)) restart(app, race);
      else if (key === "r") rematch();
      else if (key === "v") app.go(`/replay/${race.race}`);
      else if (key === "b") visit.showsBoards = true;
    },
  };
}

/** @param {Wire.Result} ended @param {number | null} you @param {boolean} practice */
function places(ended, you, practice) {
  const rows = ended.places.map((it) => {
    const rating =
      it.rating !== null && `${it.rating} (${it.rating_change < 0 ? "" : "+"}${it.rating_change})`;
    return [
      practice && ended.places.length === 1 ? "–" : ordinal(it.place),
      [
        it.bot || it.ghost ? person(it.name) : profileLink(it.name),
        " ",
        h("small", dotted(it.status !== "done" && it.status, rating)),
      ],
      h("b", it.home),
      it.home ? clockFace(it.time) : "",
    ];
  });
  const mine = ended.places.findIndex((it) => it.seat === you);
  return table("Places", COLUMNS, rows, mine);
}
