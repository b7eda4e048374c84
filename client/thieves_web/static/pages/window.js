/** A challenge or a daily race: a deal that each player starts when they choose. */

import { h } from "../parts/dom.js";
import { heading } from "../parts/frame.js";
import { copy, inviteLink, linkTo, shareBox, watchLink } from "../parts/share.js";
import { drawTable } from "../parts/table.js";
import { actions, button, linkButton, panel } from "../parts/widgets.js";
import { attemptScreen } from "./window/attempt.js";
import { calendar } from "./window/calendar.js";
import { myChart, myTurn } from "./window/turn.js";

/** @import {App, Page} from "../app.js" */

/** @param {App} app @returns {Page} */
export function windowPage(app) {
  const { client } = app;
  const { state } = client;
  const attempt = attemptScreen(app);
  const month = calendar(app);
  const current = () => /** @type {Wire.WindowView} */ (state.latest.window);

  /** @param {Wire.WindowView} view */
  function invite(view) {
    if (!view.join.length || view.phase !== "open" || view.entered >= view.seats) return null;
    const close = () => app.send({ type: "close_challenge", window: view.window });
    return panel(
      "Invite",
      shareBox(app, "Send this link to challenge", inviteLink(app, view.join)),
      actions(
        watchLink(app, view),
        view.opener && view.turn === "played" && button("Close the empty places", close),
      ),
    );
  }

  /** @param {Wire.WindowView} view */
  function share({ share, game }) {
    const text = `${share}\n${linkTo(app, `/daily/${game.name}`)}`;
    return (
      share &&
      panel("Share it", h("p.lines", share), actions(button("Copy these lines", () => copy(app, text))))
    );
  }

  return {
    ...attempt,
    close() {
      attempt.close();
      // My clock runs on, but a result that came while I was elsewhere would count as seen.
      client.leave();
    },
    update() {
      const view = current();
      if (!view.event && (view.turn || view.day)) app.rename(`/window/${view.window}`);
      attempt.update();
      if (view.day && !attempt.showing()) month.update(view);
    },
    view() {
      if (attempt.showing()) return attempt.view();
      const view = current();
      const table = state.latest.table?.of === view.window ? state.latest.table : null;
      const me = view.rows.find((row) => row.you);
      return [
        h(".hero.verdict", heading(view.title, !view.day && view.game.title)),
        h(
          ".pair",
          h(
            ".stack",
            view.day &&
              view.phase !== "open" &&
              actions(linkButton("Go to today's race", `#/daily/${view.game.name}`, { class: "primary" })),
            myTurn(app, view),
            view.event && actions(linkButton("The league's standings", `#/event/${view.event}`)),
            invite(view),
            share(view),
          ),
          h(
            ".stack",
            panel(view.scores ? "Table" : "Players", drawTable(table, me?.name, attempt.watchButton)),
            myChart(state),
            view.day && month.view(view),
          ),
        ),
      ];
    },
  };
}
