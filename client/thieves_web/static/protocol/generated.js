// Written by `python -m thieves_web.generate`. Do not edit it by hand.
export const VERSION = 1;
export const MAX_REQUEST_BYTES = 65536;
export const MAX_NAME = 32;
export const MAX_CHAT = 300;
export const CODE_BYTES = 8;
export const FINGERPRINT_BYTES = 12;
export const RANKS = "A23456789TJQK";
export const SUITS = "CDHS";
export const FACE_DOWN = 52;
export const DECK_SIZE = 104;
export const FOLLOWS = ["challenge_back", "daily", "enter_event", "follow_event", "follow_window", "join", "open_challenge", "open_event", "open_race", "queue", "resume", "retry", "watch"];
export const UNREPEATABLE = ["act", "add_bots", "change_entrant", "change_series", "extend_window", "free_seat", "link_device", "organise", "pair_by_hand", "remove_member", "reset_name", "rotate_invites", "say"];
export const FORMATS = {"all-play": {"title": "All-play", "scoring": "A point for each player beaten, a half for each tie. Then most cards home.", "duels": false, "buchholz": false, "bracket": false}, "swiss": {"title": "Swiss", "scoring": "Points, then Buchholz, then cards home. Buchholz adds up the opponents' points, with a half for each round that they missed; a bye adds one's own.", "duels": true, "buchholz": true, "bracket": false}, "round-robin": {"title": "Round-robin", "scoring": "A point for a win, a half for a draw. Then most cards home.", "duels": true, "buchholz": false, "bracket": false}, "knockout": {"title": "Knockout", "scoring": "A point for each round survived. Those who go out together share a place, unless they play for third, which is worth a half.", "duels": true, "buchholz": false, "bracket": true}};
export const MOST_CHALLENGED = 64;
/** @type {Record<string, string | undefined>} */
export const REPLIES = {"actions": "Actions", "advice": "Advice", "board": "Board", "boards": "Boards", "calendar": "Calendar", "chart": "Chart", "chat": "Chat", "club_log": "ClubLog", "code": "Code", "commentary": "Commentary", "devices": "Devices", "event": "EventView", "event_chat": "EventChat", "event_log": "EventLog", "events": "Events", "games": "Games", "greeting": "Greeting", "invitation": "Invitation", "leaderboard": "Leaderboard", "lists": "Lists", "live_scores": "LiveScores", "member_changed": "MemberChanged", "member_invites": "MemberInvites", "members": "Members", "notice": "Notice", "ok": "Ok", "passes": "Passes", "pong": "Pong", "profile": "Profile", "progress": "Progress", "qr_code": "QrCode", "queued": "Queued", "race": "RaceView", "races": "Races", "refused": "Refused", "replay": "Replay", "report": "Report", "result": "Result", "reviewed": "Reviewed", "reviewing": "Reviewing", "season": "Season", "seasons": "Seasons", "shared": "Shared", "standings": "Standings", "table": "Table", "tables": "Tables", "turns": "Turns", "welcome": "Welcome", "window": "WindowView"};
/** Each struct's defaults, and which of its fields hold other structs.
 * @type {Record<string, [object, Record<string, string>]>} */
export const SHAPES = {
  Action: [{key: "", fields: [], leads: false, entrants: null, confirm: "", done: "", sends: {}}, {"fields": "[]Field"}],
  Actions: [{id: 0}, {"actions": "[]Action"}],
  Address: [{fingerprint: Uint8Array.of()}, {}],
  Advice: [{id: 0}, {}],
  Board: [{pass_number: 1, last: "", card: null, auto: 0, offers: [], shortcuts: [], undo: 0, redo: 0, stuck: false, player: "", held: "", id: 0}, {}],
  Boards: [{id: 0}, {"game": "GameInfo", "boards": "[]Board"}],
  BracketStage: [{}, {"matches": "[][]Row"}],
  Calendar: [{streak: 0, id: 0}, {"days": "[]CalendarDay"}],
  CalendarDay: [{played: false, home: 0}, {}],
  Cell: [{text: "", role: "plain", note: "", tip: "", value: 0}, {}],
  Chart: [{id: 0}, {}],
  Chat: [{id: 0}, {}],
  ClubLog: [{id: 0}, {"lines": "[]ClubLogLine"}],
  ClubLogLine: [{to: ""}, {}],
  Code: [{lasts: 0, id: 0}, {}],
  Column: [{heading: "", right: false, priority: 0, day: 0}, {}],
  Commentary: [{id: 0}, {}],
  DealReport: [{game_number: 1, over: false, void: false, seed: Uint8Array.of(), number: ""}, {}],
  Device: [{label: "", added: 0, this: false, link: false, takes: []}, {}],
  Devices: [{id: 0}, {"devices": "[]Device"}],
  EventChat: [{id: 0}, {}],
  EventListing: [{round: 0, entrants: 0, entered: false, organiser: false, starts_at: 0, every: 0, members: false, season: "", notice: "", may_enter: false, checked_in: false}, {}],
  EventLog: [{id: 0}, {"lines": "[]LogLine"}],
  EventView: [{round: 0, rounds: 0, race: "", paused: false, break_time: null, next_at: 0, window: 0, starts_at: 0, zone: "", every: 0, members: false, season: "", rated: false, third_place: false, next_event: "", notice: "", skipped: [], apart: [], may_enter: false, to_play: 0, until: 0, note: "", detail: "", headline: {}, advice: null, revision: 0, log: [], you: null, attendance: null, playing: false, organiser: false, tables: [], table: "", join: Uint8Array.of(), watch: Uint8Array.of(), organise: Uint8Array.of(), id: 0}, {"options": "Options", "headline": "Sentence", "advice": "Sentence", "log": "[]LogLine"}],
  Events: [{more: false, id: 0}, {"events": "[]EventListing"}],
  Field: [{help: "", kind: "text", choices: [], keys: "", value: "", optional: false}, {}],
  GameInfo: [{solver: false}, {}],
  Games: [{id: 0}, {"games": "[]GameInfo"}],
  Greeting: [{certificate: Uint8Array.of(), signature: Uint8Array.of(), place_signature: Uint8Array.of(), id: 0}, {}],
  HeadToHead: [{won: 0, tied: 0, lost: 0}, {}],
  Invitation: [{name: "", title: "", host: "", challenge: false, names: [], id: 0}, {}],
  Leaderboard: [{table: null, id: 0}, {"ratings": "[]Rating", "table": "Table"}],
  Listing: [{title: "", number: "", take_back: false, waste: "all", practice: false, rated: false, watchers: 0, ends_at: 0, date: 0}, {"players": "[]Racer"}],
  Lists: [{live: null, mine: null, events: null, turns: null, id: 0}, {"live": "Races", "mine": "Races", "events": "Events", "turns": "Turns"}],
  LiveScores: [{id: 0}, {"players": "[]Racer"}],
  LogLine: [{points: {}, home: {}}, {}],
  Mark: [{points: 0, home: 0, wins: 0, place: 0, corrected: false, buchholz: 0, why: ""}, {}],
  Member: [{added: 0, devices: 0, organiser: false, banned: false, muted: false, former_names: []}, {}],
  MemberChanged: [{was: "", like: "", displaced: [], id: 0}, {}],
  MemberInvite: [{lasts: 0, spent: false, was: "", like: "", banned: false, displaced: []}, {}],
  MemberInvites: [{id: 0}, {"invites": "[]MemberInvite"}],
  Members: [{id: 0}, {"members": "[]Member"}],
  Notice: [{code: "", fields: {}, id: 0}, {}],
  Ok: [{id: 0}, {}],
  Options: [{game: "forty-thieves", players: 2, limit: 900000, countdown: 3000, deal: "", winnable: false, take_back: false, best_of: 1, watch: null, waste: "all", bots: [], public: false}, {}],
  Pass: [{like: ""}, {}],
  Passes: [{id: 0}, {"passes": "[]Pass"}],
  PastRace: [{title: "", number: "", practice: false, rated: false}, {"places": "[]Place"}],
  Place: [{seat: 0, table: 0, time: 0, bot: "", wins: 0, rating: null, rating_change: 0, ghost: false}, {}],
  Pong: [{waiting: false, reason: "", id: 0}, {}],
  Profile: [{tables: [], id: 0}, {"ratings": "[]Rating", "tallies": "[]Tally", "rivals": "[]HeadToHead", "history": "[]PastRace", "tables": "[]Table"}],
  Progress: [{watchers: 0, id: 0}, {"players": "[]Racer"}],
  QrCode: [{id: 0}, {}],
  Queued: [{waiting: 1, id: 0}, {}],
  RaceView: [{you: null, opener: false, window: "", can_hurry: false, title: "", event: "", rated: false, join: Uint8Array.of(), watch: Uint8Array.of(), commitment: Uint8Array.of(), grade: "", game_number: 1, starts_at: 0, ends_at: 0, elapsed: 0, note: "", detail: "", terms: [], id: 0}, {"game": "GameInfo", "options": "Options"}],
  Racer: [{home: 0, place: 0, stock: null, table: 0, away: false, bot: "", rating: null, wins: 0, rematch: false, ghost: false}, {}],
  Races: [{more: false, id: 0}, {"races": "[]Listing"}],
  Rating: [{provisional: false}, {}],
  Record: [{format: null, number: null, seed: null, columns: null, hidden: null, stock: null, take_back: false, race: "", date: 0, player: "", place: 0, solution: false, moves: null, times: []}, {}],
  Refused: [{final: false, fields: {}, template: "", id: 0}, {}],
  Replay: [{id: 0}, {"records": "[]Record"}],
  ReplayLink: [{}, {}],
  Report: [{id: 0}, {"view": "EventView", "standings": "Standings", "rounds": "[]RoundReport"}],
  Result: [{seed: Uint8Array.of(), number: "", secret: false, more: false, match_winner: "", headline: {}, remark: "", recap: "", id: 0}, {"places": "[]Place", "headline": "Sentence"}],
  Reviewed: [{winnable_until: null, line: [], stages: [], slips: [], id: 0}, {"stages": "[]Stage", "slips": "[]Slip"}],
  Reviewing: [{id: 0}, {}],
  RoundReport: [{marks: {}, third_place: false}, {"deals": "[]DealReport", "marks": "[]Mark"}],
  Row: [{about: "", race: ""}, {"cells": "[]Cell"}],
  Season: [{best: 0, table: null, id: 0}, {"events": "[]SeasonEvent", "rows": "[]SeasonRow", "table": "Table"}],
  SeasonEvent: [{final: false}, {}],
  SeasonRow: [{}, {}],
  Seasons: [{id: 0}, {}],
  Sentence: [{text: "", tone: "plain", code: "", date: 0}, {}],
  Shared: [{site: "", port: 0, id: 0}, {"address": "Address"}],
  Slip: [{}, {}],
  Stage: [{}, {}],
  Standing: [{place: 0, points: 0, buchholz: 0, home: 0, attendance: "in", bot: ""}, {}],
  Standings: [{rounds: 0, final: false, revision: 0, id: 0}, {"rows": "[]Standing"}],
  Table: [{columns: [], rows: [], empty: "", note: "", bracket: [], third_place: null, replays: [], of: "", id: 0}, {"columns": "[]Column", "rows": "[]Row", "bracket": "[]BracketStage", "third_place": "BracketStage", "replays": "[]ReplayLink"}],
  Tables: [{id: 0}, {"tables": "[]Table"}],
  Tally: [{practice: false, played: 0, first: 0, solved: 0, total_home: 0, best_home: 0, best_time: 0}, {}],
  TurnListing: [{event: ""}, {}],
  Turns: [{streak: 0, daily_played: false, more: false, id: 0}, {"turns": "[]TurnListing"}],
  Welcome: [{private: false, site: "", id: 0}, {"address": "Address"}],
  WindowRow: [{you: false, table: 0, bot: "", place: 0, home: 0, time: 0, status: null, race: ""}, {}],
  WindowView: [{turn: null, race: "", scores: false, seats: 0, entered: 0, played: 0, note: "", void: false, commitment: Uint8Array.of(), seed: Uint8Array.of(), number: "", join: Uint8Array.of(), watch: Uint8Array.of(), opener: false, event: "", day: "", streak: 0, share: "", headline: {}, id: 0}, {"game": "GameInfo", "options": "Options", "rows": "[]WindowRow", "headline": "Sentence"}],
};
