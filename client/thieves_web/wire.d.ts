// Written by `python -m thieves_web.generate`. Do not edit it by hand.
declare namespace Wire {
  interface Act { type: "act"; event: string; action: string; entrant?: string; values?: { [key: string]: string }; zone?: string; was?: { [key: string]: string }; id?: number }
  interface Action { name: string; label: string; key: string; fields: Array<Field>; leads: boolean; entrants: Array<number> | null; confirm: string; done: string; sends: { [key: string]: string }; blocked: string }
  interface Actions { type: "actions"; event: string; actions: Array<Action>; id: number }
  interface AddBots { type: "add_bots"; event: string; level: string; fill?: number; id?: number }
  interface AddEntrants { type: "add_entrants"; event: string; names: Array<string>; check_in?: boolean; id?: number }
  interface AddMembers { type: "add_members"; names: Array<string>; id?: number }
  interface Address { host: string; port: number; trust: "certified" | "pinned" | "plain"; fingerprint: Uint8Array }
  interface Advice { type: "advice"; move: string; step: number; reason: string; id: number }
  interface AgainstPar { level: string; ahead: number; equal: number; behind: number; margin: number }
  interface AskIn { type: "ask_in"; name: string; secret: Uint8Array; device?: string; id?: number }
  interface Asked { type: "asked"; digits: string; lasts: number; id: number }
  interface Asker { type: "asker"; name: string; device: string; id: number }
  interface Begin { type: "begin"; window: string; id?: number }
  interface Block { type: "block"; name: string; blocked?: boolean; id?: number }
  interface Board { type: "board"; seat: number; step: number; moves: number; columns: Array<Uint8Array>; waste: Uint8Array; stock: number; foundations: Uint8Array; pass_number: number; last: string; card: number | null; auto: number; offers: Array<string>; shortcuts: Array<string>; undo: number; redo: number; stuck: boolean; player: string; held: string; id: number }
  interface Boards { type: "boards"; game: GameInfo; boards: Array<Board>; positions: Array<Uint8Array>; id: number }
  interface BracketStage { title: string; matches: Array<Array<Row>> }
  interface Calendar { type: "calendar"; month: string; today: string; days: Array<CalendarDay>; streak: number; id: number }
  interface CalendarDay { day: string; window: string; played: boolean; home: number }
  interface Cancel { type: "cancel"; id?: number }
  interface Cell { text: string; role: "bar" | "day" | "faint" | "good" | "level" | "live" | "medal" | "name" | "plain" | "player" | "strong" | "time"; note: string; tip: string; value: number; profile: boolean }
  interface ChallengeBack { type: "challenge_back"; window: string; id?: number }
  interface ChangeEntrant { type: "change_entrant"; event: string; action: "keep-apart" | "let-meet" | "remove" | "rename"; name: string; other?: string; id?: number }
  interface ChangeSeries { type: "change_series"; event: string; action: "end" | "skip"; day?: string; id?: number }
  interface Chart { type: "chart"; seats: { [key: number]: Array<number> }; id: number }
  interface Chat { type: "chat"; number: number; name: string; text: string; room: "racers" | "watchers"; id: number }
  interface CloseChallenge { type: "close_challenge"; window: string; id?: number }
  interface Club { type: "club"; name: string; members: number; kept_link: boolean; planned: boolean; rehearsed: boolean; under_way: boolean; id: number }
  interface ClubLog { type: "club_log"; lines: Array<ClubLogLine>; id: number }
  interface ClubLogLine { date: number; by: string; action: string; name: string; to: string }
  interface Code { type: "code"; code: Uint8Array; lasts: number; id: number }
  interface Column { heading: string; right: boolean; priority: number; day: number }
  interface Commentary { type: "commentary"; text: string; leader: number | null; stuck: Array<number>; tables: { [key: number]: string }; id: number }
  interface Compare { type: "compare"; record: string; other: string; id?: number }
  interface Compared { type: "compared"; words: string; draw: number | null; id: number }
  interface CreateEvent { type: "create_event"; values: { [key: string]: string }; zone?: string; key?: Uint8Array; id?: number }
  interface Created { type: "created"; event: string; id: number }
  interface Daily { type: "daily"; game?: string; day?: string; utc_offset?: number | null; id?: number }
  interface DealAgain { type: "deal_again"; race: string; same?: boolean; key?: Uint8Array; id?: number }
  interface DealReport { race: string; game_number: number; over: boolean; void: boolean; seed: Uint8Array; number: string }
  interface Decline { type: "decline"; window: string; block?: boolean; id?: number }
  interface Device { device: string; label: string; added: number; this: boolean; link: boolean; takes: Array<string>; used: number }
  interface Devices { type: "devices"; devices: Array<Device>; id: number }
  interface Done { type: "done"; id?: number }
  interface DraftEvent { type: "draft_event"; values?: { [key: string]: string }; zone?: string; id?: number }
  interface Duel { type: "duel"; game?: string; id?: number }
  interface EditEvent { type: "edit_event"; event: string; name?: string | null; options?: Partial<Options> | null; format?: "all-play" | "knockout" | "round-robin" | "swiss" | null; rounds?: number | null; break_time?: number | null; window?: number | null; start?: string | null; zone?: string | null; every?: number | null; members?: boolean | null; season?: string | null; rated?: boolean | null; third_place?: boolean | null; rehearsal?: boolean | null; id?: number }
  interface EnterEvent { type: "enter_event"; event: string; me?: boolean | null; id?: number }
  interface EventChat { type: "event_chat"; event: string; number: number; name: string; text: string; id: number }
  interface EventForm { type: "event_form"; fields: Array<Field>; more: Array<Field>; length: string; problem: string; id: number }
  interface EventListing { event: string; name: string; format: "all-play" | "knockout" | "round-robin" | "swiss"; phase: "break" | "check-in" | "over" | "playing"; date: number; round: number; entrants: number; entered: boolean; organiser: boolean; starts_at: number; every: number; members: boolean; season: string; notice: string; may_enter: boolean; checked_in: boolean; rehearsal: boolean; round_title: string }
  interface EventLog { type: "event_log"; lines: Array<LogLine>; id: number }
  interface EventView { type: "event"; event: string; name: string; format: "all-play" | "knockout" | "round-robin" | "swiss"; options: Options; phase: "break" | "check-in" | "over" | "playing"; round: number; rounds: number; race: string; paused: boolean; break_time: number | null; next_at: number; window: number; starts_at: number; zone: string; every: number; members: boolean; season: string; rated: boolean; third_place: boolean; rehearsal: boolean; next_event: string; notice: string; skipped: Array<string>; apart: Array<[number, number]>; may_enter: boolean; to_play: number; until: number; note: string; correction: string; detail: string; headline: Sentence; advice: Sentence | null; round_title: string; revision: number; log: Array<LogLine>; you: number | null; attendance: "expected" | "in" | "out" | "withdrawn" | null; playing: boolean; organiser: boolean; tables: Array<string>; table: string; join: Uint8Array; watch: Uint8Array; organise: Uint8Array; id: number }
  interface Events { type: "events"; events: Array<EventListing>; more: boolean; id: number }
  interface Explore { type: "explore"; position: Uint8Array; line?: string; blind?: boolean; id?: number }
  interface Explored { type: "explored"; board: Board; moves: Array<string>; stopped: boolean; id: number }
  interface Export { type: "export"; kind: "csv" | "html" | "ics" | "semicolons"; event?: string; season?: string; best?: number; zone?: string; id?: number }
  interface ExtendWindow { type: "extend_window"; event: string; by: number; id?: number }
  interface Featured { words: string; replay: boolean; race: RaceView | null; players: Array<Racer>; boards: Array<Board> }
  interface Feed { type: "feed"; path: string; id: number }
  interface Field { name: string; label: string; help: string; kind: "choice" | "day" | "entrant" | "moment" | "tables" | "text"; choices: Array<string>; keys: string; value: string; optional: boolean; words: Array<string> }
  interface File { type: "file"; name: string; content: Uint8Array; id: number }
  interface Focus { type: "focus"; seats?: Array<number>; id?: number }
  interface FollowEvent { type: "follow_event"; event?: string; code?: Uint8Array; seat?: boolean; boards?: boolean; id?: number }
  interface FollowLists { type: "follow_lists"; lists?: Array<"devices" | "events" | "featured" | "live" | "members" | "mine" | "people" | "turns">; id?: number }
  interface FollowNews { type: "follow_news"; id?: number }
  interface FollowWindow { type: "follow_window"; window: string; seat?: boolean; id?: number }
  interface Forfeit { type: "forfeit"; id?: number }
  interface FreeSeat { type: "free_seat"; seat: number; name?: string; id?: number }
  interface GameInfo { name: string; title: string; columns: number; depth: number; passes: number; runs: boolean; rules: Array<string>; solver: boolean }
  interface Games { type: "games"; games: Array<GameInfo>; bot_levels: Array<string>; id: number }
  interface GetCalendar { type: "get_calendar"; game?: string; month?: string; id?: number }
  interface GetClub { type: "get_club"; id?: number }
  interface GetClubLog { type: "get_club_log"; id?: number }
  interface GetEventLog { type: "get_event_log"; event?: string; code?: Uint8Array; first?: number; id?: number }
  interface GetFeed { type: "get_feed"; replace?: boolean; id?: number }
  interface GetLeaderboard { type: "get_leaderboard"; game?: string; id?: number }
  interface GetProfile { type: "get_profile"; name?: string; skip?: number; id?: number }
  interface GetPush { type: "get_push"; id?: number }
  interface GetReplay { type: "get_replay"; race: string; id?: number }
  interface GetReport { type: "get_report"; event?: string; code?: Uint8Array; id?: number }
  interface GetSeason { type: "get_season"; season: string; best?: number; id?: number }
  interface GetTables { type: "get_tables"; event: string; entrant?: number | null; id?: number }
  interface GetTurns { type: "get_turns"; id?: number }
  interface GetWallCode { type: "get_wall_code"; event: string; id?: number }
  interface Greeting { type: "greeting"; version: number; certificate: Uint8Array; signature: Uint8Array; place_signature: Uint8Array; id: number }
  interface HeadToHead { rival: string; won: number; tied: number; lost: number }
  interface Hello { type: "hello"; version: number; nonce?: Uint8Array; place?: string; id?: number }
  interface Hide { type: "hide"; hidden?: boolean; id?: number }
  interface Hint { type: "hint"; id?: number }
  interface Hurry { type: "hurry"; id?: number }
  interface Invitation { type: "invitation"; opens: "event" | "event-organise" | "event-watch" | "identity" | "race" | "race-watch" | "server"; name: string; title: string; host: string; challenge: boolean; names: Array<string>; club: string; refusal: string; reason: string; id: number }
  interface Join { type: "join"; code: Uint8Array; me?: boolean | null; id?: number }
  interface Leaderboard { type: "leaderboard"; game: string; ratings: Array<Rating>; table: Table | null; id: number }
  interface Leave { type: "leave"; id?: number }
  interface Lesson { after: number; line: Array<string>; gain: number; reason: string; played: Array<string>; title: string; line_words: string; played_words: string }
  interface LetIn { type: "let_in"; digits: string; look?: boolean; id?: number }
  interface LinkDevice { type: "link_device"; keep?: boolean; id?: number }
  interface ListDevices { type: "list_devices"; id?: number }
  interface ListEvents { type: "list_events"; skip?: number; id?: number }
  interface ListGames { type: "list_games"; id?: number }
  interface ListMembers { type: "list_members"; id?: number }
  interface ListRaces { type: "list_races"; mine?: boolean; id?: number }
  interface ListSeasons { type: "list_seasons"; id?: number }
  interface Listen { type: "listen"; port: number; id?: number }
  interface Listing { race: string; game: string; phase: "cancelled" | "countdown" | "over" | "paused" | "racing" | "waiting"; players: Array<Racer>; seats: number; title: string; number: string; take_back: boolean; waste: string; practice: boolean; rated: boolean; watchers: number; ends_at: number; date: number; words: string }
  interface Lists { type: "lists"; live: Races | null; mine: Races | null; events: Events | null; turns: Turns | null; members: Members | null; people: People | null; featured: Featured | null; devices: Devices | null; id: number }
  interface LiveScores { type: "live_scores"; race: string; players: Array<Racer>; id: number }
  interface LogLine { number: number; date: number; by: string; text: string; points: { [key: string]: number }; home: { [key: string]: number } }
  interface LookIn { type: "look_in"; code?: Uint8Array; id?: number }
  interface Mark { outcome: "absent" | "bye" | "draw" | "forfeit" | "late" | "loss" | "out" | "played" | "win" | "withdrawn"; points: number; home: number; wins: number; place: number; corrected: boolean; buchholz: number; why: string }
  interface Member { name: string; added: number; devices: number; organiser: boolean; banned: boolean; muted: boolean; former_names: Array<string> }
  interface MemberChanged { type: "member_changed"; name: string; was: string; like: string; displaced: Array<string>; remarks: Array<string>; id: number }
  interface MemberInvite { name: string; code: Uint8Array; lasts: number; spent: boolean; was: string; like: string; banned: boolean; displaced: Array<string>; remarks: Array<string> }
  interface MemberInvites { type: "member_invites"; invites: Array<MemberInvite>; id: number }
  interface Members { type: "members"; members: Array<Member>; id: number }
  interface Moderate { type: "moderate"; action: "ban" | "kick" | "mute" | "unban" | "unmute"; name: string; event?: string; id?: number }
  interface MoveIdentity { type: "move_identity"; id?: number }
  interface MoveSeat { type: "move_seat"; event: string; name: string; id?: number }
  interface NameClub { type: "name_club"; name: string; id?: number }
  interface Needs { type: "needs"; event: string; lines: Array<string>; id: number }
  interface News { type: "news"; items: Array<NewsItem>; id: number }
  interface NewsItem { item: string; kind: "club" | "result" | "soon" | "turn"; text: string; page: "devices" | "enter" | "event" | "invite" | "let-in" | "race" | "window"; about: string; until: number }
  interface Notice { type: "notice"; text: string; code: string; fields: { [key: string]: string }; item: string; id: number }
  interface Ok { type: "ok"; id: number }
  interface OpenChallenge { type: "open_challenge"; options?: Partial<Options>; within?: number; key?: Uint8Array; to?: string; id?: number }
  interface OpenEvent { type: "open_event"; name: string; options: Partial<Options>; format?: "all-play" | "knockout" | "round-robin" | "swiss"; rounds?: number; break_time?: number | null; key?: Uint8Array; window?: number; start?: string; zone?: string; every?: number; members?: boolean; season?: string; rated?: boolean; third_place?: boolean; rehearsal?: boolean; id?: number }
  interface OpenRace { type: "open_race"; options?: Partial<Options>; key?: Uint8Array; id?: number }
  interface Options { game: string; players: number; limit: number; countdown: number; deal: string; winnable: boolean; take_back: boolean; best_of: number; watch: "after" | "fair" | "live" | null; waste: "all" | "top"; bots: Array<string>; public: boolean; prefer_winnable: boolean }
  interface Organise { type: "organise"; event: string; action: "announce" | "check-in" | "correct" | "finish" | "no-show" | "pause" | "resume" | "start" | "void" | "withdraw"; name?: string; round?: number; race?: string; result?: string; text?: string; id?: number }
  interface PairByHand { type: "pair_by_hand"; event: string; tables: Array<Array<string>>; round?: number; id?: number }
  interface Pass { name: string; code: Uint8Array; like: string }
  interface Passes { type: "passes"; passes: Array<Pass>; id: number }
  interface PastRace { race: string; game: string; date: number; places: Array<Place>; title: string; number: string; practice: boolean; rated: boolean }
  interface Peek { type: "peek"; code: Uint8Array; id?: number }
  interface People { online: Array<string>; more: number; waiting: Array<Waiter> }
  interface Ping { type: "ping"; id?: number }
  interface Place { name: string; place: number; home: number; status: "absent" | "done" | "forfeit" | "racing" | "ready" | "waiting" | "won"; seat: number; table: number; time: number; bot: string; wins: number; rating: number | null; rating_change: number; ghost: boolean }
  interface Play { type: "play"; move: string; step?: number; auto?: boolean; id?: number }
  interface Pong { type: "pong"; now: number; waiting: boolean; reason: string; id: number }
  interface Profile { type: "profile"; name: string; ratings: Array<Rating>; tallies: Array<Tally>; rivals: Array<HeadToHead>; history: Array<PastRace>; tables: Array<Table>; own_clock: Array<Tally>; progress: Array<RatingPoint>; par: Array<AgainstPar>; may_challenge: boolean; blocked: boolean; id: number }
  interface Progress { type: "progress"; players: Array<Racer>; seats: number; watchers: number; id: number }
  interface Push { type: "push"; key: Uint8Array; kinds: Array<"club" | "result" | "soon" | "turn">; endpoint: string; id: number }
  interface Qr { type: "qr"; text: string; id?: number }
  interface QrCode { type: "qr_code"; rows: Array<string>; id: number }
  interface Queue { type: "queue"; game?: string; rival?: string; id?: number }
  interface Queued { type: "queued"; game: string; since: number; waiting: number; may_duel: boolean; id: number }
  interface RaceView { type: "race"; race: string; game: GameInfo; options: Options; phase: "cancelled" | "countdown" | "over" | "paused" | "racing" | "waiting"; you: number | null; opener: boolean; window: string; can_hurry: boolean; title: string; event: string; rated: boolean; join: Uint8Array; watch: Uint8Array; commitment: Uint8Array; grade: string; game_number: number; starts_at: number; ends_at: number; elapsed: number; note: string; detail: string; terms: Array<string>; ready_by: number; waiting: Sentence; table_names: Array<string>; rematch: Sentence; id: number }
  interface Racer { seat: number; name: string; status: "absent" | "done" | "forfeit" | "racing" | "ready" | "waiting" | "won"; home: number; time: number; place: number; stock: number | null; table: number; away: boolean; bot: string; rating: number | null; wins: number; rematch: boolean; ghost: boolean }
  interface Races { type: "races"; races: Array<Listing>; more: boolean; id: number }
  interface Rating { name: string; game: string; rating: number; races: number; provisional: boolean }
  interface RatingPoint { game: string; date: number; rating: number }
  interface ReadRoster { type: "read_roster"; size: number; columns?: Array<string>; encoding?: string; id?: number }
  interface Ready { type: "ready"; ready?: boolean; id?: number }
  interface Record { format: number | null; game: string; number: string | number | null; seed: string | null; columns: Array<Array<string>> | null; hidden: Array<number> | null; stock: Array<string> | null; take_back: boolean; race: string; date: number; player: string; place: number; solution: boolean; moves: Array<string> | null; times: Array<number> }
  interface Refused { type: "refused"; code: string; reason: string; final: boolean; fields: { [key: string]: string }; template: string; id: number }
  interface Rematch { type: "rematch"; answer?: "no" | "now" | "yes"; id?: number }
  interface RemoveMember { type: "remove_member"; name: string; id?: number }
  interface Rename { type: "rename"; name: string; id?: number }
  interface RenameMember { type: "rename_member"; name: string; to: string; id?: number }
  interface Replay { type: "replay"; records: Array<Record>; renamed: { [key: string]: string }; id: number }
  interface ReplayLink { label: string; race: string }
  interface Report { type: "report"; view: EventView; standings: Standings; rounds: Array<RoundReport>; id: number }
  interface ResetName { type: "reset_name"; name: string; id?: number }
  interface Result { type: "result"; race: string; places: Array<Place>; seed: Uint8Array; number: string; secret: boolean; more: boolean; match_winner: string; headline: Sentence; remark: string; recap: string; par: { [key: string]: number }; par_words: string; id: number }
  interface Resume { type: "resume"; race: string; id?: number }
  interface Retry { type: "retry"; record: string; key?: Uint8Array; ghost?: boolean; played?: boolean; id?: number }
  interface Review { type: "review"; record: string; id?: number }
  interface Reviewed { type: "reviewed"; winnable_until: number | null; line: Array<string>; stages: Array<Stage>; slips: Array<Slip>; lessons: Array<Lesson>; summary: string; outcome: string; win_words: string; id: number }
  interface Reviewing { type: "reviewing"; done: number; total: number; id: number }
  interface RosterPiece { type: "roster_piece"; offset: number; data: Uint8Array; id?: number }
  interface RosterRead { type: "roster_read"; names: Array<string>; headings: Array<string>; others: Array<Array<string>>; remarks: Array<string>; problem: string; columns: Array<string>; id: number }
  interface RotateInvites { type: "rotate_invites"; event: string; id?: number }
  interface RoundReport { tables: Array<Array<number>>; deals: Array<DealReport>; marks: { [key: number]: Mark }; third_place: boolean }
  interface Row { cells: Array<Cell>; about: string; race: string }
  interface Say { type: "say"; text: string; event?: boolean; id?: number }
  interface Season { type: "season"; season: string; events: Array<SeasonEvent>; rows: Array<SeasonRow>; best: number; table: Table | null; id: number }
  interface SeasonEvent { event: string; name: string; date: number; final: boolean }
  interface SeasonRow { name: string; place: number; points: number; each: Array<number | null> }
  interface Seasons { type: "seasons"; seasons: Array<string>; id: number }
  interface SeeNews { type: "see_news"; item: string; id?: number }
  interface Sentence { text: string; tone: "good" | "plain" | "warning"; code: string; date: number }
  interface SetPush { type: "set_push"; kinds: Array<"club" | "result" | "soon" | "turn">; endpoint?: string; p256dh?: Uint8Array; auth?: Uint8Array; id?: number }
  interface Share { type: "share"; token?: string; public_url?: string; internet?: boolean; program?: string; port?: number; id?: number }
  interface Shared { type: "shared"; address: Address; site: string; port: number; id: number }
  interface ShowTable { type: "show_table"; title?: string; id?: number }
  interface SignIn { type: "sign_in"; name: string; secret: Uint8Array; code?: Uint8Array; client?: Uint8Array; attempt?: number; device?: string; id?: number }
  interface SignOutDevice { type: "sign_out_device"; device: string; id?: number }
  interface Slip { after: number; until: number; found: number; fell_to: number; line: Array<string>; words: string }
  interface Stage { after: number; home: number; found: number }
  interface Standing { entrant: number; name: string; place: number; points: number; buchholz: number; home: number; attendance: "expected" | "in" | "out" | "withdrawn"; bot: string }
  interface Standings { type: "standings"; event: string; rows: Array<Standing>; rounds: number; final: boolean; revision: number; id: number }
  interface Start { type: "start"; id?: number }
  interface Table { type: "table"; title: string; columns: Array<Column>; rows: Array<Row>; empty: string; note: string; bracket: Array<BracketStage>; third_place: BracketStage | null; replays: Array<ReplayLink>; of: string; id: number }
  interface Tables { type: "tables"; tables: Array<Table>; id: number }
  interface Tally { game: string; practice: boolean; played: number; first: number; solved: number; total_home: number; best_home: number; best_time: number; kind: string }
  interface Trace { type: "trace"; record: string; playable?: boolean; position?: Uint8Array; id?: number }
  interface Tried { type: "tried"; found: boolean; words: string; id: number }
  interface TryLesson { type: "try_lesson"; record: string; after: number; line: Array<string>; id?: number }
  interface TurnListing { window: string; kind: "challenge" | "daily" | "round"; title: string; game: string; phase: "closing" | "open" | "over"; turn: "absent" | "played" | "playing" | "waiting"; closes_at: number; event: string; rival: string; words: Sentence; wants_me: boolean }
  interface Turns { type: "turns"; turns: Array<TurnListing>; streak: number; daily_played: boolean; more: boolean; hidden: boolean; daily_words: string; id: number }
  interface Wait { type: "wait"; game?: string; id?: number }
  interface Waiter { ticket: string; name: string; game: string; rating: number }
  interface Waiting { type: "waiting"; game: string; id: number }
  interface Wall { type: "wall"; event: string; pages: Array<WallPage>; scene: string; comment: string; remark: string; call: string; code: Uint8Array; next_event: string; id: number }
  interface WallCode { type: "wall_code"; code: Uint8Array; enters: boolean; id: number }
  interface WallPage { kind: "bracket" | "matches" | "names" | "podium" | "table" | "words"; table: Table }
  interface Watch { type: "watch"; code?: Uint8Array; race?: string; id?: number }
  interface Welcome { type: "welcome"; name: string; role: "guest" | "organiser" | "player" | "watcher"; address: Address; now: number; private: boolean; site: string; club: string; mine: boolean; id: number }
  interface WindowRow { name: string; turn: "absent" | "played" | "playing" | "waiting"; you: boolean; table: number; bot: string; place: number; home: number; time: number; status: "absent" | "done" | "forfeit" | "racing" | "ready" | "waiting" | "won" | null; race: string; rating: number | null; rating_change: number }
  interface WindowView { type: "window"; window: string; kind: "challenge" | "daily" | "round"; title: string; game: GameInfo; options: Options; phase: "closing" | "open" | "over"; closes_at: number; rows: Array<WindowRow>; turn: "absent" | "played" | "playing" | "waiting" | null; race: string; scores: boolean; seats: number; entered: number; played: number; note: string; void: boolean; commitment: Uint8Array; seed: Uint8Array; number: string; join: Uint8Array; watch: Uint8Array; opener: boolean; event: string; day: string; streak: number; share: string; headline: Sentence; rated: boolean; attendance: Sentence; may_decline: boolean; may_challenge_back: boolean; terms: Array<string>; par: { [key: string]: number }; par_words: string; id: number }
  interface Withdraw { type: "withdraw"; event: string; withdrawn?: boolean; id?: number }
  type Request = Act | AddBots | AddEntrants | AddMembers | AskIn | Begin | Block | Cancel | ChallengeBack | ChangeEntrant | ChangeSeries | CloseChallenge | Compare | CreateEvent | Daily | DealAgain | Decline | Done | DraftEvent | Duel | EditEvent | EnterEvent | Explore | Export | ExtendWindow | Focus | FollowEvent | FollowLists | FollowNews | FollowWindow | Forfeit | FreeSeat | GetCalendar | GetClub | GetClubLog | GetEventLog | GetFeed | GetLeaderboard | GetProfile | GetPush | GetReplay | GetReport | GetSeason | GetTables | GetTurns | GetWallCode | Hello | Hide | Hint | Hurry | Join | Leave | LetIn | LinkDevice | ListDevices | ListEvents | ListGames | ListMembers | ListRaces | ListSeasons | Listen | LookIn | Moderate | MoveIdentity | MoveSeat | NameClub | OpenChallenge | OpenEvent | OpenRace | Organise | PairByHand | Peek | Ping | Play | Qr | Queue | ReadRoster | Ready | Rematch | RemoveMember | Rename | RenameMember | ResetName | Resume | Retry | Review | RosterPiece | RotateInvites | Say | SeeNews | SetPush | Share | ShowTable | SignIn | SignOutDevice | Start | Trace | TryLesson | Wait | Watch | Withdraw;
  type Reply = Actions | Advice | Asked | Asker | Board | Boards | Calendar | Chart | Chat | Club | ClubLog | Code | Commentary | Compared | Created | Devices | EventChat | EventForm | EventLog | EventView | Events | Explored | Feed | File | Games | Greeting | Invitation | Leaderboard | Lists | LiveScores | MemberChanged | MemberInvites | Members | Needs | News | Notice | Ok | Passes | Pong | Profile | Progress | Push | QrCode | Queued | RaceView | Races | Refused | Replay | Report | Result | Reviewed | Reviewing | RosterRead | Season | Seasons | Shared | Standings | Table | Tables | Tried | Turns | Waiting | Wall | WallCode | Welcome | WindowView;
}
