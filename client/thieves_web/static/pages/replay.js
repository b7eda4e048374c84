/** Stepping through a finished race, trying other moves, comparing two players, and reviewing a game. */

import { BoardView } from "../board/board.js";
import { followPointers } from "../board/pointer.js";
import { usualName } from "../client/identity.js";
import { spellRecord } from "../client/track.js";
import { keyOf } from "../parts/keyboard.js";
import { linkTo, shareBox } from "../parts/share.js";
import { actions, button, once } from "../parts/widgets.js";
import { randomBytes } from "../protocol/bytes.js";
import { cardsHome } from "../protocol/cards.js";
import { DECK_SIZE } from "../protocol/generated.js";
import { lessonIn, placeIn, replayRoute } from "../protocol/links.js";
import { addressKeeper } from "./replay/address.js";
import { Analysis } from "./replay/analysis.js";
import { analysisView } from "./replay/analysis-view.js";
import { Games } from "./replay/games.js";
import { hindsightView } from "./replay/hindsight.js";
import { lessonsView, turnToLesson } from "./replay/lessons.js";
import { Playback } from "./replay/playback.js";
import { gameTile, playbackView, playersView, turnView } from "./replay/playback-view.js";
import { reviewer } from "./replay/reviewing.js";
import { Try } from "./replay/trying.js";
import { turningPoints } from "./replay/turning.js";

/** @import {App, Page} from "../app.js" */
/** @import {Track} from "../client/track.js" */

/** @param {App} app @param {string} id @returns {Promise<Page>} */
export async function open(app, id) {
  const { client } = app;
  const [wanted, wantedLesson] = [placeIn(location.hash), lessonIn(location.hash)];
  const games = new Games(client, await client.ask({ type: "get_replay", race: id }, "replay"));
  const { records } = games;
  const mayRetry = app.mayPlay;
  const views = [new BoardView(), new BoardView()];
  const playback = new Playback(await games.load(games.of(wanted.player || usualName()) ?? records[0]), app);
  const rival = games.of(wanted.other);
  if (rival && rival !== playback.track.record) playback.compare(await games.load(rival));
  playback.go(wanted.move);
  const table = new BoardView((spot) => analysis.pointer.press(spot));
  let analysis = new Analysis(app, table.element, playback.track, playback.index);
  const attempt = () => (analysis instanceof Try ? analysis : null);
  /** Whether the lessons are the entry before this one in the history. */
  let lessonsBehind = false;
  followPointers(table, {
    tap: (spot, time) => analysis.pointer.tap(spot, time),
    pick: (spot) => analysis.pointer.pick(spot),
    drop: (piles) => analysis.pointer.drop(piles),
  });
  const turnOf = turningPoints(app);
  const reviews = reviewer(app, (game, found) => [
    lessonsView(game, found, (lesson, answer) => {
      app.rename(route());
      study(game, lesson, answer);
      app.go(route());
    }),
    hindsightView(
      game,
      found,
      (after, line, wins) => showLine(game, after, line, wins),
      mayRetry ? (after) => playFrom(game, after) : null,
    ),
  ]);

  /** A review's line has no address, so it goes by the game that it leaves. */
  function route() {
    const { track, other, index } = playback;
    const game = games.sourceOf(track);
    return replayRoute(id, {
      player: game.record.player,
      other: other?.record.player,
      move: Math.min(index, game === track ? index : (track.divergence(game) ?? index + 1) - 1),
      review: app.asking === "Review" || analysis instanceof Try,
      lesson: lessonTried(),
    });
  }

  const lessons = () => reviews.lessonsOf(games.sourceOf(playback.track));
  const lessonTried = () => (analysis instanceof Try ? lessons().indexOf(analysis.lesson) + 1 : 0);

  /** Drops any moves of my own. */
  function backToGame() {
    analysis = new Analysis(app, table.element, playback.track, playback.index);
  }

  function analyse() {
    analysis.opened = true;
    // Space must draw, and not press a button.
    /** @type {HTMLElement} */ (document.activeElement).blur();
  }

  /** @param {Track} game @param {Wire.Lesson} lesson @param {boolean} answer */
  function study(game, lesson, answer) {
    app.dismiss();
    playback.show(game, lesson.after);
    analysis = new Try(app, table.element, game, lesson, answer);
    analyse();
  }

  /** Any number but a lesson's leads back to them all. @param {number} number */
  function goToLesson(number) {
    const [lesson, tried] = [lessons()[number - 1], lessonTried()];
    if (lesson) return number === tried || study(games.sourceOf(playback.track), lesson, false);
    review();
    turnToLesson(tried);
    backToGame();
  }

  function leaveAnalysis() {
    if (!attempt()) backToGame();
    else if (lessonsBehind) history.back();
    else goToLesson(0);
    lessonsBehind = false;
  }

  function review() {
    playback.go();
    return reviews.open(games.sourceOf(playback.track));
  }

  /** @param {Wire.Record} record @param {number} [move] */
  async function show(record, move) {
    const next = await app.attempt(games.load(record));
    if (next) playback.show(next, move);
  }

  /** @param {Wire.Record | undefined} record */
  const compare = async (record) => playback.compare(record ? await app.attempt(games.load(record)) : null);

  /** @param {Track} game @param {number} after @param {string[]} line @param {boolean} wins */
  async function showLine(game, after, line, wins) {
    const record = games.withLine(game, after, line, wins);
    await show(record, after);
    if (playback.track.record === record) app.dismiss();
  }

  /** The game's start takes me there. Going there as well would put it in the history twice. */
  const retry = once((/** @type {string} */ record, /** @type {Partial<Wire.Retry>} */ how = {}) =>
    app.send({ type: "retry", record, key: randomBytes(16), ...how }),
  );

  /** @param {Track} game @param {number} after @param {string[]} line moves of my own from there */
  function playFrom({ record }, after, line = []) {
    const moves = [...(record.moves ?? []).slice(0, after), ...line];
    playback.go();
    app.tell(`Playing up to move ${moves.length}…`);
    retry(spellRecord({ ...record, moves }), { played: true });
  }

  const playFromHere = () =>
    mayRetry &&
    cardsHome(analysis.moves.stored) < DECK_SIZE &&
    button("Play from here", () => playFrom(playback.track, playback.index, analysis.line.moves));

  const more = () => [
    shareBox(app, "Its link", linkTo(app, route())),
    actions(
      mayRetry &&
        button("Retry this deal", () => retry(spellRecord({ ...playback.track.record, moves: null }))),
      playFromHere(),
      mayRetry &&
        playback.track.record.times.length > 0 &&
        button("Race this game as a ghost", () =>
          retry(JSON.stringify(playback.track.record), { ghost: true }),
        ),
      button("Save to a file", () => games.save(id)),
    ),
  ];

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
    Enter: analyse,
  };
  const keepAddress = addressKeeper(app, route);
  return {
    start() {
      if (wanted.player && !games.of(wanted.player)) app.tell(`This replay has no game of ${wanted.player}.`);
      else if (wanted.review)
        review().then(() => wantedLesson && app.asking === "Review" && goToLesson(wantedLesson));
    },
    stays(next) {
      const number = lessonIn(location.hash);
      const sameGame = next === `/replay/${id}` && placeIn(location.hash).player === placeIn(route()).player;
      if (!sameGame || !(number ? lessons()[number - 1] : attempt())) return false;
      lessonsBehind = number > 0;
      goToLesson(number);
      return true;
    },
    showsAlerts: () => analysis.isOpen,
    update() {
      const { track, other, index } = playback;
      if (analysis.track !== track || analysis.index !== index) backToGame();
      if (analysis.isOpen || analysis.holding) playback.go();
      if (other) turnOf.ask(track, other);
      keepAddress();
    },
    key(event) {
      const [key, onButton] = [keyOf(event), event.target !== document.body];
      if (onButton && (key === "Enter" || key === " ")) return false;
      /** @type {typeof keys} */
      const mine = analysis.isOpen
        ? { Escape: leaveAnalysis, Enter: () => attempt()?.judge() }
        : { ...keys, " ": () => playback.togglePlay() };
      const act = !analysis.holding && mine[key];
      if (act) act();
      return act || analysis.key(event);
    },
    view() {
      if (analysis.isOpen) {
        return analysisView(table, analysis, { leave: leaveAnalysis, study, practise: playFromHere() });
      }
      const { track, other, index, parting } = playback;
      const turn = other && turnOf.known(track, other);
      const tiles = other
        ? [gameTile(track, index, views[0]), gameTile(other, other.beside(track, index), views[1])]
        : gameTile(track, index, table, analysis.holding ? analysis.pointer.marks() : undefined);
      const side = [
        playersView(playback, records, show, compare),
        turn && turnView(playback, turn),
        actions(
          button("Review", review),
          button("More", () => app.ask("This replay", more)),
          parting !== null && button("First divergence", () => playback.go(parting)),
          !other && button("Try moves", analyse),
        ),
        !app.asking && reviews.progress(),
      ];
      return playbackView(app, playback, side, tiles, analysis.pointer.prompt());
    },
  };
}
