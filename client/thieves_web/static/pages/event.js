/** An event, for players and watchers. Each deal's race opens over it, and gives way once it has been seen. */

import { namedTable } from "../client/named-table.js";
import { isOver } from "../client/state.js";
import { recall, remember } from "../client/storage.js";
import { sentence, spoken } from "../client/words.js";
import { chat } from "../parts/chat.js";
import { h, ticking } from "../parts/dom.js";
import { exportButton } from "../parts/exports.js";
import { framed, heading } from "../parts/frame.js";
import { watchLink } from "../parts/share.js";
import { drawTable } from "../parts/table.js";
import { actions, button, linkButton, panel, primary, tabs } from "../parts/widgets.js";
import { eventConsole } from "./event/console.js";
import { displayLinks } from "./event/links.js";
import { eventClock, eventDetail, standingsOf } from "./event/words.js";
import { raceScreen } from "./race/screen.js";
import { attemptScreen } from "./window/attempt.js";
import { myTurn } from "./window/turn.js";

/** @import {App, Page} from "../app.js" */

const RESULT_LASTS = 8000;

/** @param {App} app @returns {Page} */
export function eventPage(app) {
  const { client } = app;
  const { state } = client;
  const current = () => /** @type {Wire.EventView} */ (state.latest.event);
  const table = namedTable(client);
  const organise = eventConsole(app);
  /** The table that I have chosen over the boards. A new deal leaves it on the screen, unless I play in it. */
  const keptSheet = () => current().tables.find((it) => recall("sheet", "") === `${current().event} ${it}`);
  /** @param {string} name */
  const keepSheet = (name) => remember("sheet", name && `${current().event} ${name}`);
  let sheet = keptSheet() ?? current().tables[0];
  let [atRace, opened] = [false, ""];
  /** Keeps a result that is about to give way. @type {(() => void) | null} */
  let keepResult = null;
  // In a league each round is a window, which everyone plays on their own clock.
  const attempts = () => (current().window ? attemptScreen(app) : null);
  let league = attempts();
  let screen = league ?? raceScreen(app, leaveRace);
  function leaveRace() {
    if (state.race && !isOver(state.race)) keepSheet(sheet);
    showRace(false);
  }
  /** @param {boolean} shown */
  function showRace(shown) {
    atRace = shown;
    keepResult?.();
    keepResult = null;
  }
  const latestRace = () => (state.race?.race === current().race ? state.race : null);
  const racing = () => (league ? league.showing() : atRace);

  function followRace() {
    const race = latestRace();
    if (race && race.race !== opened && !isOver(race)) {
      opened = race.race;
      atRace = race.you !== null || !keptSheet();
    }
    if (!atRace || !state.race || !isOver(state.race)) showRace(atRace && state.race !== null);
    // It stays for as long as I am typing in its chat.
    else keepResult ??= app.after(RESULT_LASTS, () => showRace(document.activeElement?.tagName === "INPUT"));
  }

  /** @param {boolean} withdrawn */
  const withdraw = (withdrawn) => app.send({ type: "withdraw", event: current().event, withdrawn });
  const askWithdraw = () =>
    app.confirm(
      "Withdraw from the event?",
      "You will not be paired again, and a game in play is forfeited.",
      "Withdraw",
      () => withdraw(true),
    );

  /** @param {Wire.EventView} view */
  function choices(view) {
    const race = latestRace();
    function watch() {
      keepSheet("");
      if (race) showRace(true);
      else app.send({ type: "follow_event", code: view.watch, seat: view.playing, boards: true });
    }
    const going = view.phase !== "over";
    return actions(
      race && race.you !== null
        ? primary(isOver(race) ? "My result" : "My game", () => showRace(true))
        : view.phase === "playing" && !league && primary("Watch", watch),
      going && view.attendance === "in" && button("Withdraw", askWithdraw),
      view.may_enter && view.attendance !== "in" && !(view.organiser && view.you === null)
        ? primary("Check in", () => app.go(`/enter/${view.event}`, { replace: true }))
        : going &&
            ["withdrawn", "expected"].includes(view.attendance ?? "") &&
            primary("Come back", () => withdraw(false)),
      view.next_event && linkButton("Next in the series", `#/event/${view.next_event}`),
      view.season && linkButton("Season's table", `#/season/${encodeURIComponent(view.season)}`),
      view.starts_at > 0 &&
        view.phase === "check-in" &&
        exportButton(app, "Add to calendar", { kind: "ics", event: view.event }),
      watchLink(app, view),
      displayLinks(app, view),
    );
  }

  return {
    followsRace: true,
    showsAlerts: () => racing() && screen.showsAlerts(),
    key: (event) => racing() && screen.key(event),
    hear: (reply) => (league || racing()) && screen.hear(reply),
    close() {
      screen.close();
      // An entrant stays with a live event wherever they browse, to be taken to their next game.
      // A league's result would count as seen.
      if (league || !current().playing || current().phase === "over") client.leave();
      else table.want("");
    },
    update() {
      const view = current();
      if (Boolean(view.window) !== Boolean(league)) {
        // An organiser has changed how the rounds to come are played.
        screen.close();
        showRace(false);
        league = attempts();
        screen = league ?? raceScreen(app, leaveRace);
      }
      if (view.playing || view.organiser) app.rename(`/event/${view.event}`);
      if (!league) followRace();
      if (league || atRace) screen.update();
      table.want(racing() ? "" : sheet);
    },
    view() {
      const view = current();
      if (racing()) return h("div", { onpointerdown: () => showRace(true) }, framed(app, screen.view()));
      const me = standingsOf(state).rows.find((row) => row.entrant === view.you);
      return [
        h(
          ".hero.verdict",
          heading(view.name, eventDetail(view)),
          ticking(() => eventClock(view, client.now())),
        ),
        h("p.news", { role: "status" }, spoken(view.headline), view.advice && ` ${view.advice.text}`),
        view.notice && h("p.news", sentence(view.notice)),
        view.correction && !league && h("p.news", sentence(view.correction)),
        league &&
          state.window &&
          (state.window.turn || view.attendance !== "in") &&
          myTurn(app, state.window),
        organise(view),
        choices(view),
        panel(
          "",
          tabs(view.tables, sheet, (name) => {
            sheet = name;
            keepSheet(name);
          }),
          drawTable(table.get(sheet), me?.name, league?.watchButton, client.welcome?.role !== "guest"),
        ),
        (view.phase === "check-in" || view.phase === "break") && panel("Chat", chat(app, true)),
      ];
    },
  };
}
