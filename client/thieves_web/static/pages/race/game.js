/** Playing my own board. */

import { BoardView } from "../../board/board.js";
import { followPointers } from "../../board/pointer.js";
import { MoveQueue } from "../../client/move-queue.js";
import { isPractice } from "../../client/state.js";
import { counted, dotted, lastMove, moveWords, sentence, spokenCard } from "../../client/words.js";
import { chat, chatTool } from "../../parts/chat.js";
import { h } from "../../parts/dom.js";
import { bar } from "../../parts/frame.js";
import { rules } from "../../parts/rules.js";
import { leadBadge, leadOf, raceClock, scores } from "../../parts/scores.js";
import { changeSettings, settings } from "../../parts/settings.js";
import { seatLink, watchLink } from "../../parts/share.js";
import { actions, button, tool } from "../../parts/widgets.js";
import { joined } from "../../protocol/bytes.js";
import { cardsHome, pileCards, STOCK } from "../../protocol/cards.js";
import { FACE_DOWN } from "../../protocol/generated.js";
import { parseMove } from "../../protocol/notation.js";
import { boardKeys } from "./keys.js";
import { dealAgain } from "./opening.js";
import { Pointer } from "./pointing.js";
import { tableSounds } from "./table-sounds.js";
import { tips } from "./tips.js";

/** @import {App, Page} from "../../app.js" */
/** @import {Marks} from "../../board/board.js" */
/** @import {Visit} from "./screen.js" */

const HINT_LASTS = 15_000;

/** @param {App} app @param {Visit} visit @returns {Page} */
export function game(app, visit) {
  const { client } = app;
  const { state } = client;
  const race = /** @type {Wire.RaceView} */ (state.race);
  const practice = isPractice(race);
  const alone = practice || race.window !== "";
  const moves = new MoveQueue(
    client,
    settings,
    (reason) => state.race?.race === race.race && app.warn(reason),
  );
  const pointer = new Pointer(app, moves, race.options.take_back);
  const table = new BoardView((spot) => pointer.press(spot));
  const tipFor = tips(race.game);
  const sound = tableSounds();
  let tip = "";
  /** @type {{board: Wire.Board, marks: Marks} | null} */
  let hint = null;
  followPointers(table, pointer);

  async function askHint() {
    pointer.putDown();
    app.tell("Thinking…");
    const advice = await app.send({ type: "hint" }, "advice");
    const { board } = state;
    if (!advice || board?.step !== advice.step) return;
    const move = parseMove(advice.move);
    if (!move) return app.tell("Hint: nothing seems to help from here.");
    const ofStock = move.source === STOCK || move.target === STOCK;
    const card = move.card ?? pileCards(board, move.source).at(-move.length) ?? null;
    const picked = { pile: move.source, length: move.length, card };
    hint = { board, marks: ofStock ? { targets: [STOCK] } : { picked, targets: [move.target] } };
    app.tell(`Hint: ${ofStock ? advice.move : moveWords(move, card)}. ${advice.reason}`, {
      lasts: HINT_LASTS,
    });
  }

  /** A button of a dialog. @param {string} label @param {string} key @param {() => unknown} act */
  function answer(label, key, act) {
    const choose = () => {
      app.dismiss();
      act();
    };
    return button(label, choose, { "data-key": key, class: key === "y" && "primary" });
  }

  const askForfeit = () =>
    app.ask("Forfeit this game?", () => [
      h("p", "You come last, whatever your score."),
      answer("Keep playing", "n", () => {}),
      answer("Yes, forfeit", "y", () => app.send({ type: "forfeit" })),
    ]);

  function askEnd() {
    const done = () => moves.afterQueued(() => app.send({ type: "done" }));
    app.ask("End your game?", () => [
      h("p", `You have ${counted(state.me?.home ?? 0, "card")} home.`),
      answer("Done: keep my score", "y", done),
      practice && answer("New deal", "n", () => dealAgain(app, race, false)),
      practice && answer("Restart this deal", "r", () => dealAgain(app, race, true)),
      answer(practice ? "Leave, and resume later" : "Leave, with the clock running", "l", visit.back),
      !practice && answer("Forfeit", "F", askForfeit),
      !alone &&
        race.opener &&
        state.racers.every((it) => !it.home && it.status === "racing") &&
        answer("Cancel the race for all", "C", () => app.send({ type: "cancel" })),
    ]);
  }

  const showRules = () =>
    app.ask(race.game.title, () => [
      rules(race.game),
      !alone && actions(watchLink(app, race), seatLink(app, race)),
    ]);
  const key = boardKeys(app, pointer, table.element, race.game.columns, {
    A() {
      changeSettings({ autoPlay: !settings.autoPlay });
      app.tell(settings.autoPlay ? "Auto-play is on: safe cards go home." : "Auto-play is off.");
    },
  });

  /** @param {Wire.Board} board */
  function status(board) {
    const stuck = board.stuck && `No progress is possible: ${board.undo ? "undo, or " : ""}end your game.`;
    const watchers = state.progress?.watchers;
    const usual = dotted(lastMove(board), watchers && `${watchers} watching`);
    const text = alert() || pointer.prompt() || stuck || tip || usual;
    const warning = app.alert ? app.alert.warning : stuck;
    return h(
      "p.status",
      { class: warning && "warning", "data-passing": app.alert !== null },
      h("span", text),
    );
  }

  const alert = () =>
    [app.alert?.text, state.link !== "ok" && moves.backlog && sentence(moves.backlog)]
      .filter(Boolean)
      .join(" ");

  /** Those at my table. A card of mine counts at once, unless its move cannot be sent. */
  function racers() {
    const board = state.link === "ok" ? moves.shown().board : /** @type {Wire.Board} */ (state.board);
    return state.racers
      .filter((racer) => racer.table === state.me?.table)
      .map((it) => (it.seat === race.you ? { ...it, home: cardsHome(board), stock: board.stock } : it));
  }

  return {
    key,
    showsAlerts: () => true,
    hear: () => state.link === "ok" && moves.carryOn(),
    update() {
      const stored = /** @type {Wire.Board} */ (state.board);
      const endsAt = state.race?.ends_at;
      tip = tipFor(stored);
      sound({
        moves: stored.step + moves.waiting,
        home: cardsHome(moves.shown().board),
        side: leadOf(racers(), race.you)?.side ?? 0,
        left: endsAt ? endsAt - client.now() : Number.POSITIVE_INFINITY,
      });
    },
    view() {
      const { board, unpredicted } = moves.shown();
      const stored = /** @type {Wire.Board} */ (state.board);
      const marks = {
        ...pointer.marks(),
        ...(hint?.board === board && !pointer.picked && hint.marks),
        stored: state.link === "ok" ? null : stored,
      };
      const here = racers();
      // Practice has no clock, unless there is a ghost to keep up with.
      const clock = (!practice || here.length > 1) && raceClock(state.race ?? race, client);
      return h(
        "main.screen.table",
        { onmousedown: takeNoFocus },
        bar(app, race.game.title, race.detail, visit.back, clock),
        h(
          ".side",
          { class: here.length > 2 && "crowded" },
          leadBadge(leadOf(here, race.you)),
          scores(here, race.you),
          !alone && chat(app),
        ),
        h(".felt", table.show(race.game, withDraws(board, unpredicted), marks)),
        status(board),
        h("p.unseen", { role: "status" }, alert() || pointer.prompt() || lastMove(stored, spokenCard)),
        h(
          ".tools",
          tool("undo", "Undo", () => pointer.play("undo"), { class: !stored.undo && "idle" }),
          tool("redo", "Redo", () => pointer.play("redo"), { class: !stored.redo && "idle" }),
          tool("auto", "Auto", () => pointer.play("auto"), { title: "Send the safe cards home" }),
          alone ? practice && tool("hint", "Hint", askHint, { "data-key": "h" }) : chatTool(app),
          tool(
            settings.sound ? "sound" : "silent",
            "Sound",
            () => changeSettings({ sound: !settings.sound }),
            {
              role: "switch",
              "aria-checked": String(settings.sound),
            },
          ),
          tool("help", "Rules", showRules, { "data-key": "?" }),
          tool("flag", "End", askEnd, { "data-key": practice ? "q Q n" : "q Q" }),
        ),
      );
    },
  };
}

/** After a click, Space must go on drawing and not press that button again. @param {MouseEvent} event */
export function takeNoFocus(event) {
  if (/** @type {Element} */ (event.target).closest(".chat")) return;
  event.preventDefault();
  /** @type {HTMLElement} */ (document.activeElement).blur();
}

/** Nobody can foresee a drawn card, but it can leave the stock at once, face down.
 * @param {Wire.Board} board @param {string[]} unpredicted */
function withDraws(board, unpredicted) {
  const count = Math.min(
    [...unpredicted, ""].findIndex((intent) => intent !== "draw"),
    board.stock,
  );
  return { ...board, stock: board.stock - count, waste: joined(board.waste, Array(count).fill(FACE_DOWN)) };
}
