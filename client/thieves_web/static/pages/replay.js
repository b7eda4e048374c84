/** Stepping through a finished race, comparing two players, and reviewing a game. */

import { BoardView } from "../board/board.js";
import { usualName } from "../client/identity.js";
import { spellRecord, Track } from "../client/track.js";
import { clockFace, day, dotted, lastMove, ordinal } from "../client/words.js";
import { changed, h } from "../parts/dom.js";
import { bar } from "../parts/frame.js";
import { keyOf } from "../parts/keyboard.js";
import { linkTo, saveFile, shareBox } from "../parts/share.js";
import { actions, button, person, select, tool } from "../parts/widgets.js";
import { randomBytes } from "../protocol/bytes.js";
import { cardsHome } from "../protocol/cards.js";
import { DECK_SIZE } from "../protocol/generated.js";
import { takeSeat } from "./race/opening.js";
import { Playback } from "./replay/playback.js";
import { retryFrom } from "./replay/retrying.js";
import { reviewView } from "./replay/review.js";
import { reviewer } from "./replay/reviewing.js";

/** @import {App, Page} from "../app.js" */

/** @param {Wire.Record} record */
const nameOf = (record) => record.player || (record.solution ? "Winning line" : "Unnamed");

/** @param {App} app @param {string} id @returns {Promise<Page>} */
export async function open(app, id) {
  const { client } = app;
  const { records } = await client.ask({ type: "get_replay", race: id }, "replay");
  /** @type {Map<Wire.Record, Track>} */
  const tracks = new Map();
  /** @param {Wire.Record} record */
  async function load(record) {
    const trace = () => client.ask({ type: "trace", record: spellRecord(record) }, "boards");
    const loaded = tracks.get(record) ?? new Track(record, await trace());
    tracks.set(record, loaded);
    return loaded;
  }

  const mayRetry = app.mayPlay;
  const views = [new BoardView(), new BoardView()];
  const playback = new Playback(
    await load(records.find((it) => it.player === usualName()) ?? records[0]),
    app,
  );
  /** For each line from a review, the game that it leaves. @type {Map<Wire.Record, Track>} */
  const sources = new Map();
  let retrying = false;
  const reviews = reviewer(
    app,
    (game, found) =>
      reviewView(
        game,
        found,
        (after, line, wins) => showLine(game, after, line, wins),
        mayRetry ? (after) => playFrom(game, after) : null,
      ),
    (game, { winnable_until }) =>
      winnable_until !== null && game === playback.track && playback.go(winnable_until),
  );

  function review() {
    playback.go();
    reviews.open(sources.get(playback.track.record) ?? playback.track);
  }

  /** @param {Wire.Record} record @param {number} [move] */
  async function show(record, move) {
    const next = await app.attempt(load(record));
    if (next) playback.show(next, move);
  }

  /** @param {Wire.Record | undefined} record */
  const compare = async (record) => playback.compare(record ? await app.attempt(load(record)) : null);

  /** @param {Track} game @param {number} after @param {string[]} line @param {boolean} wins */
  async function showLine(game, after, line, wins) {
    const player = `${wins ? "Line" : "Better line"} from move ${after}`;
    const moves = [...(game.record.moves ?? []).slice(0, after), ...line];
    const listed = records.find((it) => sources.get(it) === game && it.player === player);
    const record = listed ?? { ...game.record, player, place: 0, solution: wins, moves, times: [] };
    if (!listed) records.push(record);
    sources.set(record, game);
    await show(record, after);
    if (playback.track.record === record) app.dismiss();
  }

  /** @param {Track} game @param {number} after */
  async function playFrom(game, after) {
    if (retrying) return;
    playback.go();
    retrying = true;
    await retryFrom(app, game.record, after);
    retrying = false;
  }

  const playFromHere = () =>
    mayRetry &&
    cardsHome(playback.track.boards[playback.index]) < DECK_SIZE &&
    button("Play from here", () => playFrom(playback.track, playback.index));

  /** @param {boolean} ghost whether to race the game on the screen, at the pace that it was played */
  function retry(ghost) {
    const record = ghost
      ? JSON.stringify(playback.track.record)
      : spellRecord({ ...playback.track.record, moves: null });
    takeSeat(app, { type: "retry", record, ghost, key: randomBytes(16) });
  }

  function save() {
    const kept = records.filter((record) => record.solution || !sources.has(record));
    const lines = kept.map((record) => `${JSON.stringify(record)}\n`);
    saveFile(`thieves-${id}.jsonl`, lines, "application/jsonl");
  }

  const more = () => [
    shareBox(app, "Its link", linkTo(app, `/replay/${id}`)),
    actions(
      mayRetry && button("Retry this deal", () => retry(false)),
      playFromHere(),
      mayRetry &&
        playback.track.record.times.length > 0 &&
        button("Race this game as a ghost", () => retry(true)),
      button("Save to a file", save),
    ),
  ];

  function side() {
    const { track, other, parting } = playback;
    const names = records.map((it, number) => [
      number,
      dotted(it.place > 0 && records.length > 1 && ordinal(it.place), nameOf(it)),
    ]);
    const mine = records.indexOf(track.record);
    const rivals = [[-1, "No comparison"], ...names.filter(([number]) => number !== mine)];
    return h(
      ".side",
      records.length > 1 &&
        h(
          ".fields",
          // The keys make new lists when the players change places.
          { key: `${mine} ${records.length}` },
          select("Player", names, mine, (number) => show(records[Number(number)])),
          select("Compare with", rivals, other ? records.indexOf(other.record) : -1, (number) =>
            compare(records[Number(number)]),
          ),
        ),
      actions(
        parting !== null && button("First divergence", () => playback.go(Number(parting))),
        button("Review", review),
        sources.has(track.record) && playFromHere(),
        button("More", () => app.ask("This replay", more)),
      ),
      reviews.progress(),
    );
  }

  /** @param {Track} shown @param {number} move @param {BoardView} view */
  const tile = (shown, move, view) =>
    h(
      ".tile-board",
      h(
        ".caption",
        h("span.name", person(nameOf(shown.record))),
        h("small", `move ${move} of ${shown.end}`),
        h("b", cardsHome(shown.boards[move])),
      ),
      h(".felt", view.show(shown.game, shown.boards[move])),
    );

  /** @type {Record<string, (() => unknown) | undefined>} */
  const keys = {
    ArrowRight: () => playback.go(playback.index + 1),
    ArrowLeft: () => playback.go(playback.index - 1),
    ArrowDown: () => playback.skip(1),
    ArrowUp: () => playback.skip(-1),
    Home: () => playback.go(0),
    End: () => playback.go(playback.track.end),
    d: () => playback.go(playback.parting ?? playback.index),
    v: review,
  };
  return {
    // The practice game is not shown until its first moves are played.
    get followsRace() {
      return retrying;
    },
    key(event) {
      const [key, target] = [keyOf(event), event.target];
      const act = key === " " && target === document.body ? () => playback.togglePlay() : keys[key];
      act?.();
      return act;
    },
    view() {
      const { track, other, parting, index, speed, pause } = playback;
      const { game, record, boards, end } = track;
      const time = track.timeAt(index);
      const detail = dotted(
        "Replay",
        record.number && `Deal ${record.number}`,
        record.date > 0 && day(record.date),
      );
      const words = dotted(
        index === parting && "First divergence",
        lastMove(boards[index]) || "The deal.",
        other && parting === null && "The games never diverge.",
      );
      return h(
        "main.screen.table.replay",
        bar(
          app,
          game.title,
          detail,
          () => app.go("/"),
          time !== undefined && h("span.clock", clockFace(time)),
        ),
        side(),
        h(".tiles", tile(track, index, views[0]), other && tile(other, other.beside(track, index), views[1])),
        h(
          ".status",
          h("p", { "aria-live": pause ? "off" : "polite" }, words),
          h("input", {
            type: "range",
            "aria-label": "Move",
            max: end,
            valueAsNumber: index,
            oninput: changed((to) => playback.go(Number(to))),
          }),
        ),
        h(
          ".tools",
          tool("first", "Deal", () => playback.go(0)),
          tool("back", "Previous", () => playback.go(index - 1)),
          tool(pause ? "pause" : "play", pause ? "Pause" : "Play", () => playback.togglePlay()),
          tool("next", "Next", () => playback.go(index + 1)),
          tool("last", "Last", () => playback.go(end)),
          tool("bolt", `${speed}×`, () => playback.faster(), { title: "Speed" }),
        ),
      );
    },
  };
}
