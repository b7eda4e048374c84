/** Stepping through a finished race, comparing two players, and reviewing a game. */

import { BoardView } from "../board/board.js";
import { usualName } from "../client/identity.js";
import { spellRecord, Track } from "../client/track.js";
import { clockFace, day, dotted, lastMove, ordinal } from "../client/words.js";
import { changed, h } from "../parts/dom.js";
import { bar } from "../parts/frame.js";
import { linkTo, shareBox } from "../parts/share.js";
import { actions, button, person, select, tool } from "../parts/widgets.js";
import { randomBytes } from "../protocol/bytes.js";
import { cardsHome } from "../protocol/cards.js";
import { DECK_SIZE } from "../protocol/generated.js";
import { takeSeat } from "./race/opening.js";
import { retryFrom } from "./replay/retrying.js";
import { reviewView } from "./replay/review.js";

/** @import {App, Page} from "../app.js" */

const SPEEDS = [1, 2, 4, 8, 16];

/** @param {Wire.Record} record */
const nameOf = (record) => record.player || (record.solution ? "Winning line" : "Unnamed");

/** @param {App} app @param {string} id @returns {Promise<Page>} */
export async function replay(app, id) {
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

  const mayRetry = usualName() !== "" && app.mayPlay;
  const views = [new BoardView(), new BoardView()];
  let track = await load(records.find((record) => record.player === usualName()) ?? records[0]);
  /** @type {Track | null} */
  let other = null;
  /** @type {number | null} */
  let parting = null;
  /** @type {Map<Track, Wire.Reviewed>} */
  const reviews = new Map();
  /** For each line from a review, the game that it leaves. @type {Map<Wire.Record, Track>} */
  const sources = new Map();
  /** @type {Track | null} */
  let reviewing = null;
  let [index, speed, timer, retrying] = [0, 1, 0, false];

  /** @param {number} to */
  function go(to) {
    index = Math.min(Math.max(to, 0), track.end);
    clearTimeout(timer);
    timer = 0;
    app.redraw();
  }

  function play() {
    if (index === track.end) return;
    timer = setTimeout(
      () => {
        go(index + 1);
        play();
      },
      track.pauseBefore(index + 1) / speed,
    );
  }

  function togglePlay() {
    if (timer) return go(index);
    if (index === track.end) go(0);
    play();
  }

  /** To just before the next draw, or the previous one. @param {number} by */
  function skip(by) {
    const here = Number(track.spanOf(track.draws[index]).at(-1));
    go(by > 0 && index < here ? here : (track.spanOf(track.draws[index] + by).at(-1) ?? by * track.end));
  }

  /** Another player, at the same draw unless told where. @param {Wire.Record} record @param {number | null} [at] */
  async function show(record, at) {
    const [next, draw] = [await app.attempt(load(record)), track.draws[index]];
    if (!next) return;
    if (next === other) other = track;
    track = next;
    parting = other && track.divergence(other);
    go(at ?? track.spanOf(draw)[0] ?? track.end);
  }

  /** @param {Wire.Record | undefined} record */
  async function compare(record) {
    other = record ? await app.attempt(load(record)) : null;
    parting = other && track.divergence(other);
  }

  async function review() {
    const game = sources.get(track.record) ?? track;
    const shown = reviews.has(game) ? game : (reviewing ?? game);
    go(index);
    app.ask("Review", () => reviewDialog(shown));
    if (reviewing || reviews.has(game)) return;
    reviewing = game;
    client.state.latest.reviewing = undefined;
    const record = spellRecord(game.record);
    const found = await app.attempt(client.ask({ type: "review", record }, "reviewed"));
    reviewing = null;
    if (!found) return;
    reviews.set(game, found);
    if (found.winnable_until !== null && game === track) go(found.winnable_until);
  }

  function progressBar() {
    const progress = client.state.latest.reviewing;
    return h(
      ".review",
      h("progress", { "aria-label": "Reviewing", value: progress?.done, max: progress?.total }),
    );
  }

  /** @param {Track} game */
  function reviewDialog(game) {
    const found = reviews.get(game);
    if (!found)
      return reviewing ? [h("p", "Looking for better lines…"), progressBar()] : button("Try again", review);
    return reviewView(
      game,
      found,
      (after, line, wins) => showLine(game, after, line, wins),
      mayRetry ? (after) => playFrom(game, after) : null,
    );
  }

  /** @param {Track} game @param {number} after @param {string[]} line @param {boolean} wins */
  async function showLine(game, after, line, wins) {
    const player = `${wins ? "Line" : "Better line"} from move ${after}`;
    const moves = [...(game.record.moves ?? []).slice(0, after), ...line];
    const listed = records.find((it) => sources.get(it) === game && it.player === player);
    const record = listed ?? { ...game.record, player, place: 0, solution: wins, moves, times: [] };
    if (!listed) records.push(record);
    sources.set(record, game);
    await show(record, after);
    if (track.record === record) app.dismiss();
  }

  /** @param {Track} game @param {number} after */
  async function playFrom(game, after) {
    if (retrying) return;
    go(index);
    retrying = true;
    await retryFrom(app, game.record, after);
    retrying = false;
  }

  const playFromHere = () =>
    mayRetry &&
    cardsHome(track.boards[index]) < DECK_SIZE &&
    button("Play from here", () => playFrom(track, index));

  /** @param {boolean} ghost whether to race the game on the screen, at the pace that it was played */
  function retry(ghost) {
    const record = ghost ? JSON.stringify(track.record) : spellRecord({ ...track.record, moves: null });
    takeSeat(app, { type: "retry", record, ghost, key: randomBytes(16) });
  }

  function save() {
    const kept = records.filter((record) => record.solution || !sources.has(record));
    const lines = kept.map((record) => `${JSON.stringify(record)}\n`);
    const href = URL.createObjectURL(new Blob(lines, { type: "application/jsonl" }));
    Object.assign(document.createElement("a"), { href, download: `thieves-${id}.jsonl` }).click();
  }

  const more = () =>
    h(
      ".stack",
      shareBox(app, "Its link", linkTo(app, `/replay/${id}`)),
      actions(
        mayRetry && button("Retry this deal", () => retry(false)),
        playFromHere(),
        mayRetry && track.record.times.length > 0 && button("Race this game as a ghost", () => retry(true)),
        button("Save to a file", save),
      ),
    );

  function side() {
    const names = records.map((it, at) => [
      at,
      dotted(it.place > 0 && records.length > 1 && ordinal(it.place), nameOf(it)),
    ]);
    const mine = records.indexOf(track.record);
    const rivals = [[-1, "No comparison"], ...names.filter(([at]) => at !== mine)];
    return h(
      ".side",
      records.length > 1 &&
        h(
          ".fields",
          // The keys make new lists when the players change places.
          { key: `${mine} ${records.length}` },
          select("Player", names, mine, (at) => show(records[Number(at)])),
          select("Compare with", rivals, other ? records.indexOf(other.record) : -1, (at) =>
            compare(records[Number(at)]),
          ),
        ),
      actions(
        parting !== null && button("First divergence", () => go(Number(parting))),
        button("Review", review),
        sources.has(track.record) && playFromHere(),
        button("More", () => app.ask("This replay", more)),
      ),
      reviewing && progressBar(),
    );
  }

  /** @param {Track} shown @param {number} at @param {BoardView} view */
  const tile = (shown, at, view) =>
    h(
      ".tile-board",
      h(
        ".caption",
        h("span.name", person(nameOf(shown.record))),
        h("small", `move ${at} of ${shown.end}`),
        h("b", cardsHome(shown.boards[at])),
      ),
      h(".felt", view.show(shown.game, shown.boards[at])),
    );

  /** @type {Record<string, (() => unknown) | undefined>} */
  const keys = {
    ArrowRight: () => go(index + 1),
    ArrowLeft: () => go(index - 1),
    ArrowDown: () => skip(1),
    ArrowUp: () => skip(-1),
    Home: () => go(0),
    End: () => go(track.end),
    d: () => go(parting ?? index),
    v: review,
  };
  return {
    // The practice game is not shown until its first moves are played.
    get followsRace() {
      return retrying;
    },
    close: () => go(index),
    key({ key, target }) {
      const act = key === " " && target === document.body ? togglePlay : keys[key];
      act?.();
      return act;
    },
    view() {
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
      const faster = () => {
        speed = SPEEDS[(SPEEDS.indexOf(speed) + 1) % SPEEDS.length];
      };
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
          h("p", { "aria-live": timer ? "off" : "polite" }, words),
          h("input", {
            type: "range",
            "aria-label": "Move",
            max: end,
            valueAsNumber: index,
            oninput: changed((to) => go(Number(to))),
          }),
        ),
        h(
          ".tools",
          tool("first", "Deal", () => go(0)),
          tool("back", "Previous", () => go(index - 1)),
          tool(timer ? "pause" : "play", timer ? "Pause" : "Play", togglePlay),
          tool("next", "Next", () => go(index + 1)),
          tool("last", "Last", () => go(end)),
          tool("bolt", `${speed}×`, faster, { title: "Speed" }),
        ),
      );
    },
  };
}
