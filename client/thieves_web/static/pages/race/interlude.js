/** No board may be shown: a countdown, a pause, or a race that was called off. */

import { sentence } from "../../client/words.js";
import { h, ticking } from "../../parts/dom.js";
import { bar } from "../../parts/frame.js";
import { strip } from "../../parts/scores.js";
import { actions, button, primary } from "../../parts/widgets.js";

/** @import {App, Page} from "../../app.js" */
/** @import {Visit} from "./screen.js" */

/** @param {App} app @param {Visit} visit @returns {Page} */
export function interlude(app, visit) {
  const { state } = app.client;

  /** @param {Wire.RaceView} race */
  function content(race) {
    if (race.phase === "cancelled") {
      return [
        h("h2", "The race was called off"),
        h("p", race.note && sentence(race.note)),
        race.rated && race.you !== null && !race.event
          ? actions(
              primary("Find another rival", () => app.send({ type: "queue", game: race.game.name })),
              button("Leave", visit.back),
            )
          : primary("Leave", visit.back),
      ];
    }
    if (race.phase === "paused") {
      return [
        h("h2", "Paused"),
        h("p", "The clock has stopped, and the boards are hidden until play goes on."),
        strip(state),
      ];
    }
    const names = state.racers.filter((it) => it.table === (state.me ?? it).table).map((it) => it.name);
    return [
      ticking(() => {
        const seconds = Math.ceil((race.starts_at - app.client.now()) / 1000);
        return seconds > 0 ? h("p.countdown", { key: seconds }, seconds) : h("p.delayed", "Dealing…");
      }),
      h(
        "h2",
        names.length > 4
          ? `${state.progress?.seats} players`
          : names.join(names.length === 2 ? " against " : ", "),
      ),
      h("p", race.ends_at > 0 && race.terms.slice(0, 2).join(" · ")),
      h("p", state.comment),
      visit.lastGame && h("p", `${visit.lastGame.ended.recap} ${visit.lastGame.ended.remark}`),
    ];
  }

  return {
    view() {
      const race = /** @type {Wire.RaceView} */ (state.race);
      return h(
        "main.screen",
        bar(app, race.game.title, race.detail, visit.back),
        h(".felt.interlude.centred", { "aria-live": "polite" }, content(race)),
      );
    },
  };
}
