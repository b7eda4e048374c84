/** A replay's games: the players' own, and the lines from reviews that have been added to them. */

import { spellRecord, Track } from "../../client/track.js";
import { saveFile } from "../../parts/share.js";

/** @import {Client} from "../../client/client.js" */

/** @param {Wire.Record} record */
export const nameOf = (record) => record.player || (record.solution ? "Winning line" : "Unnamed");

export class Games {
  /** @type {Map<Wire.Record, Track>} */
  #tracks = new Map();
  /** For each line from a review, the game that it leaves. @type {Map<Wire.Record, Track>} */
  #sources = new Map();
  #client;
  #renamed;

  /** @param {Client} client @param {Wire.Replay} replay */
  constructor(client, { records, renamed }) {
    this.records = records;
    this.#client = client;
    this.#renamed = renamed;
  }

  /** @param {string} name */
  of(name) {
    return (
      this.records.find((it) => [name, this.#renamed[name]].includes(it.player)) ??
      this.records.find((it) => it.player?.toLowerCase() === name.toLowerCase())
    );
  }

  /** @param {Wire.Record} record */
  async load(record) {
    const trace = () =>
      this.#client.ask({ type: "trace", record: spellRecord(record), playable: true }, "boards");
    const loaded = this.#tracks.get(record) ?? new Track(record, await trace());
    this.#tracks.set(record, loaded);
    return loaded;
  }

  /** The player's game that a line leaves, or the track itself. @param {Track} track */
  sourceOf(track) {
    return this.#sources.get(track.record) ?? track;
  }

  /** @param {Track} game @param {number} after @param {string[]} line @param {boolean} wins */
  withLine(game, after, line, wins) {
    const player = `${wins ? "Line" : "Better line"} from move ${after}`;
    const moves = [...(game.record.moves ?? []).slice(0, after), ...line];
    const listed = this.records.find((it) => this.#sources.get(it) === game && it.player === player);
    const record = listed ?? { ...game.record, player, place: 0, solution: wins, moves, times: [] };
    if (!listed) this.records.push(record);
    this.#sources.set(record, game);
    return record;
  }

  /** @param {string} id */
  save(id) {
    const kept = this.records.filter((record) => record.solution || !this.#sources.has(record));
    const lines = kept.map((record) => `${JSON.stringify(record)}\n`);
    saveFile(`thieves-${id}.jsonl`, lines, "application/jsonl");
  }
}
