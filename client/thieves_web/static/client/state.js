/** Everything that the server has said and that still holds. */

import { DealCheck } from "./deal-check.js";

const CHAT_KEPT = 200;

export class State {
  /** stalled: silent for too long. waiting: the server's store is down. down: dialling again.
   * @type {"new" | "ok" | "stalled" | "waiting" | "down" | "closed"} */
  link = "new";
  linkReason = "";
  /** @type {Wire.Queued | null} */
  queued = null;
  /** @type {Wire.EventView | null} */
  event = null;
  /** The challenge, daily race or league round that I follow. @type {Wire.WindowView | null} */
  window = null;
  /** The latest window's promise, to hold its seed against when that comes. @type {DealCheck | null} */
  windowCheck = null;
  /** @type {Wire.RaceView | null} */
  race = null;
  /** @type {Wire.Progress | null} */
  progress = null;
  /** By seat. @type {Map<number, Wire.Board>} */
  boards = new Map();
  /** By number. @type {Map<number, Wire.Chat>} */
  chat = new Map();
  /** The event's own, by number. @type {Map<number, Wire.EventChat>} */
  eventChat = new Map();
  /** @type {Wire.Result | null} */
  result = null;

  /** @type {DealCheck | null} */
  dealCheck = null;
  /** The server's, carried on from the scores. @type {Wire.Chart["seats"]} */
  chart = {};
  /** Where the race stands, while I watch it. @type {Wire.Commentary | null} */
  commentary = null;
  /** The last message of each type. @type {{[Reply in Wire.Reply as Reply["type"]]?: Reply}} */
  latest = {};

  /** My own. */
  get board() {
    return this.boards.get(this.race?.you ?? -1);
  }

  /** Best first. */
  get racers() {
    return this.progress?.players ?? [];
  }

  get comment() {
    return this.commentary?.text ?? "";
  }

  get me() {
    return this.racers.find((racer) => racer.seat === this.race?.you);
  }

  /** Whether I have a seat in a race that is not over. */
  get seated() {
    return this.race !== null && this.race.you !== null && !isOver(this.race);
  }

  /** Returns false if the message only repeats what is known. @param {Wire.Reply} reply */
  take(reply) {
    const wasOver = this.race !== null && isOver(this.race);
    Object.assign(this.latest, { [reply.type]: reply });
    switch (reply.type) {
      case "race":
        if (!this.dealCheck || this.race?.race !== reply.race) {
          this.leave();
          this.dealCheck = new DealCheck(reply.game, reply);
        }
        this.race = reply;
        // A server whose store has lost its last writes can take a race's ending back.
        if (wasOver && !isOver(reply)) this.result = null;
        if (reply.phase === "waiting" || reply.phase === "countdown") this.boards.clear();
        if (this.window?.window !== reply.window) this.window = null;
        if (this.event?.event !== (this.window ?? reply).event) this.event = null;
        this.dealCheck.promised(reply.commitment);
        break;
      case "board":
        this.dealCheck?.saw(reply, this.boards.get(reply.seat));
        this.boards.set(reply.seat, reply);
        break;
      case "commentary":
        this.commentary = reply;
        break;
      case "progress":
        this.progress = reply;
        for (const { seat, home, time } of reply.players)
          this.chart[seat] = Array.from({ length: home }, (_, card) => this.chart[seat]?.[card] ?? time);
        break;
      case "chart":
        // In a large race, it has only the seats that are being watched.
        Object.assign(this.chart, reply.seats);
        break;
      case "chat":
        return keep(this.chat, reply);
      case "event_chat":
        return keep(this.eventChat, reply);
      case "result":
        this.result = reply;
        break;
      case "queued":
        this.leave();
        this.queued = reply;
        this.event = this.window = null;
        break;
      case "window": {
        const stale = this.seated && reply.turn !== "waiting" && reply.turn !== "playing";
        // After a dropped link, nothing else tells me that my attempt has ended meanwhile.
        if (this.race?.window !== reply.window || (stale && this.link !== "ok")) this.leave();
        if (this.event?.event !== reply.event) this.event = null;
        this.window = reply;
        this.windowCheck = new DealCheck(reply.game, reply);
        this.windowCheck.promised(reply.commitment);
        break;
      }
      case "event":
        for (const [number, line] of this.eventChat)
          if (line.event !== reply.event) this.eventChat.delete(number);
        if (this.queued || (this.race && (this.window ?? this.race).event !== reply.event)) this.leave();
        if (this.race && reply.phase === "check-in") this.leave();
        if (this.window?.event !== reply.event) this.window = null;
        this.event = reply;
    }
    return true;
  }

  leave() {
    this.queued = this.race = this.progress = this.result = this.dealCheck = this.commentary = null;
    this.boards = new Map();
    this.chat = new Map();
    this.chart = {};
  }
}

/** Returns whether the line is new. @template {{number: number}} Line @param {Map<number, Line>} lines @param {Line} line */
function keep(lines, line) {
  if (lines.has(line.number)) return false;
  lines.set(line.number, line);
  if (lines.size > CHAT_KEPT) lines.delete(Math.min(...lines.keys()));
  return true;
}

/** @param {Wire.RaceView} race */
export const isOver = (race) => race.phase === "over" || race.phase === "cancelled";

/** @param {Wire.RaceView} race */
export const isPractice = (race) => race.options.players === 1 && !race.event && !race.window;

/** The race's own clock. @param {Wire.RaceView} race @param {number} now the server's */
export function elapsed(race, now) {
  if (race.phase !== "racing") return race.elapsed;
  return Math.max(Math.min(now, race.ends_at || now) - race.starts_at, 0);
}
