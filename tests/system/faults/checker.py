"""Compares what players were told with what the store holds."""

import asyncio
import itertools
from collections import Counter
from dataclasses import dataclass, field

from thieves_protocol.shuffle import commitment
from thieves_server.domain.careers import MOST_DUELS_A_DAY, Career, LeaderboardRow
from thieves_server.domain.event import facts as event_facts
from thieves_server.domain.event.views import standings_view
from thieves_server.domain.race import facts as f
from thieves_server.domain.race.policy import policy_of
from thieves_server.domain.race.ranking import places
from thieves_server.domain.race.state import apply
from thieves_server.domain.window.attempts import Attempt, Tally
from thieves_server.eventlog.kinds import KINDS
from thieves_server.store import key_of, make_store, stored

_FIRST_RATING = 1500


@dataclass
class Evidence:
    diaries: dict  # by name
    records: dict  # by key
    races: dict  # by ID: (time, fact)
    events: dict  # the same
    windows: dict  # the same
    last_boards: dict = field(default_factory=dict)  # by name: the race and board that they are left with


async def gather_evidence(redis, diaries):
    """The store's content, once every race and challenge that has ended is settled."""
    store = make_store(None, redis.url)
    await store.open()
    try:
        while True:
            evidence = Evidence(diaries, {}, {}, {}, {})
            async for kind, key, values in store.snapshot():
                if kind == "record":
                    evidence.records[key] = values[0]
                else:
                    noun, _, id = key.partition(":")
                    logs = {"race": evidence.races, "event": evidence.events, "window": evidence.windows}[
                        noun
                    ]
                    logs[id] = [KINDS[noun].decode(entry)[1:] for entry in values]
            races = [race for race, _ in map(_replay, evidence.races.values())]
            in_play = {race.setup.window for race in races if not race.closed}
            unfiled = {
                key.rpartition("/")[2] for key in evidence.records if key.startswith(key_of.OPEN_CHALLENGES)
            }
            if all(race.settled or not race.closed for race in races) and unfiled <= in_play:
                return evidence
            await asyncio.sleep(0.2)
    finally:
        await store.close()


def is_played_out(evidence, event):
    races = [race for race, _ in map(_replay, evidence.races.values())]
    return standings_view(_replay_log("event", evidence.events[event])).final and all(
        race.settled for race in races
    )


def check(evidence):
    """Every broken promise, as (kind, words)."""
    findings = []
    finished = {}
    for id, log in evidence.races.items():
        findings += _check_moves(evidence, id, log)
        try:
            race, boards = _replay(log)
        except (IndexError, AssertionError, ValueError):
            findings.append(("board", f"the log of {id} cannot be replayed"))
            continue
        findings += _check_boards(evidence, race, boards)
        findings += _check_result(evidence, race, log)
        if race.phase == "over":
            finished[id] = race
    for name, diary in evidence.diaries.items():
        missing = (diary.boards.keys() | diary.results.keys()) - evidence.races.keys()
        findings += [("lost", f"{name} played in {id}, which is not stored") for id in missing]
        findings += _check_career(evidence, name, finished)
    for id, log in evidence.events.items():
        findings += _check_standings(evidence, id, log, finished)
    for log in evidence.windows.values():
        findings += _check_challenge(evidence, _replay_log("window", log), finished)
    return findings


def _replay(log):
    """The race at its end, and every board on the way, by seat and step."""
    race, boards = None, {}
    for at, fact in log:
        race = apply(race, fact, at)
        for index, seat in enumerate(race.seats if race.began else ()):
            boards[index, seat.step] = seat.patience.board
    return race, boards


def _replay_log(kind, log):
    state = None
    for at, fact in log:
        state = KINDS[kind].apply(state, fact, at)
    return state


def _check_moves(evidence, id, log):
    occupants = [
        *log[0][1].setup.occupants,
        *(fact.occupant for _, fact in log if isinstance(fact, f.Joined)),
    ]
    for index, occupant in enumerate(occupants):
        moves = [fact for _, fact in log if isinstance(fact, f.Moved | f.Finished) and fact.seat == index]
        kept = [fact.step.move or "undo" for fact in moves]
        told = evidence.diaries[occupant.name].moves.get(id, [])
        # Players go on until each move is acknowledged, so the log holds no other.
        if kept != told and evidence.diaries[occupant.name].whole:
            kind = "doubled" if len(kept) > len(told) else "lost"
            yield kind, f"in {id}, {occupant.name} was told {told} and the log has {kept}"


def _check_boards(evidence, race, boards):
    for index, seat in enumerate(race.seats):
        seen = evidence.diaries[seat.who.name].boards.get(race.id, [])
        if [board.step for board in seen] != sorted(board.step for board in seen):
            yield "board", f"in {race.id}, {seat.who.name} was taken back to an earlier board"
        at, last = evidence.last_boards.get(seat.who.name, (None, None))
        if at == race.id:
            seen = [*seen, last]
            if last.step != seat.step:
                yield "board", f"in {race.id}, {seat.who.name} is left with another board than the log's last"
        for board in seen:
            kept = boards.get((index, board.step))
            shown = board.columns, board.waste, board.stock, board.home
            if kept is None or shown != (kept.columns, kept.waste, len(kept.stock), kept.home):
                yield "board", f"in {race.id}, board {board.step} of {seat.who.name} is not the log's"


def _check_result(evidence, race, log):
    told = [result for diary in evidence.diaries.values() for result in diary.results.get(race.id, [])]
    if race.phase != "over":
        if told:
            yield "result", f"{race.id} had a result and is not over"
        return
    if (count := sum(isinstance(fact, f.Settled) for _, fact in log)) != 1:
        yield "result", f"{race.id} was settled {count} times"
    if left := [key for key in evidence.records if key.startswith(("live/", "seat/")) and race.id in key]:
        yield "result", f"{race.id} is settled and still has {left}"
    outcome = evidence.records.get(key_of.settlement(race.id))
    # An attempt's score is kept by its challenge alone.
    due = [] if race.setup.window else places(race)
    if outcome is None or stored.decode(outcome, stored.Settlement).places != due:
        yield "result", f"the stored outcome of {race.id} is not the log's"
    ranks = {place.name: (place.place, place.home, place.status) for place in places(race)}
    ratings = {place.name: place.rating for place in places(race)}
    for place in (place for result in told for place in result.places if not place.ghost):
        # Ghosts take places that the log knows nothing of.
        if (1 if race.setup.ghosts else place.place, place.home, place.status) != ranks[place.name]:
            yield "result", f"{race.id} had another result for {place.name} than the log has"
        if place.rating not in (None, ratings[place.name]):
            yield "rating", f"after {race.id}, {place.name} was told another rating than the log has"


def _check_career(evidence, name, finished):
    player = stored.player_id(name)
    mine = [
        (race, seat)
        for race in sorted(finished.values(), key=lambda race: race.stopped_at)
        if (seat := race.seat_of(player)) is not None
    ]
    tallied = [race.seats[seat] for race, seat in mine if not race.setup.window]
    value = evidence.records.get(key_of.career(player))
    career = stored.decode(value, Career) if value else Career()
    played = [seat.home for seat in tallied if seat.status != "absent"]
    counted = [
        sum(getattr(tally, total) for tally in career.tallies if not tally.kind)
        for total in ("played", "total_home")
    ]
    history = sum(key.startswith(key_of.history(player, False)) for key in evidence.records)
    if [*counted, history] != [len(played), sum(played), len(mine)]:
        yield "result", f"{name} finished {len(mine)} races, with {counted} counted and {history} in history"

    attempts = [
        stored.decode(value, Attempt)
        for key, value in evidence.records.items()
        if key.startswith("attempt/") and key.endswith(player)
    ]
    if sum(it.played for it in career.tallies if it.kind) != sum(it.counted for it in attempts):
        yield "result", f"{name} has {career.tallies} for {attempts}"

    # After a loss, a game can end before its first move.
    duels = [
        (race, seat)
        for race, seat in mine
        if race.setup.rated and race.settled and all(it.step for it in race.seats)
    ]
    meetings = Counter(race.seats[1 - seat].who.name for race, seat in duels if race.settled.ratings)
    for race, seat in duels:
        if not race.settled.ratings and meetings[race.seats[1 - seat].who.name] < MOST_DUELS_A_DAY:
            yield "rating", f"{race.id} was not rated, though its players had met only {meetings} times"
    changes = [race.settled.ratings[seat][1] for race, seat in duels if race.settled.ratings]
    changes += [it.rating[1] for it in attempts if it.rating]
    skill, due = career.skill("forty-thieves"), (len(changes), _FIRST_RATING + sum(changes))
    if (skill.races, skill.rating) != due:
        yield "rating", f"{name} is rated {skill.rating} after {skill.races} races, and the logs give {due}"
    rows = [
        stored.decode(value, LeaderboardRow)
        for key, value in evidence.records.items()
        if key.startswith(key_of.leaderboard("forty-thieves")) and key.endswith(player)
    ]
    if [(row.races, row.rating) for row in rows] != [due] * bool(changes):
        yield "rating", f"the leaderboard has {rows} for {name}"


def _check_standings(evidence, id, log, finished):
    """Points are worked out here from the races alone: a half for each tie, and 1 for each player beaten.

    A Swiss bye is worth 1 too. There is one if a rollback has made a player late for the start.
    """
    deals = [fact.race for _, fact in log if isinstance(fact, event_facts.Dealt)]
    played = [race for race, facts in evidence.races.items() if facts[0][1].setup.event == id]
    counts = Counter(type(fact) for _, fact in log)
    steps = [counts[kind] for kind in (event_facts.Paired, event_facts.Scored, event_facts.RoundClosed)]
    if sorted(deals) != sorted(played) or set(steps) != {len(deals)} or not finished.keys() >= set(deals):
        yield "standings", f"event {id} dealt {deals}, has the races {played}, and took {steps} steps"
        return
    after, event = [Counter()], _replay_log("event", log)
    pairings = [fact.tables for _, fact in log if isinstance(fact, event_facts.Paired)]
    for race, tables in zip(deals, pairings, strict=True):
        seats, points = places(finished[race]), after[-1].copy()
        if event.plan.format == "swiss":
            points.update(event.entrants[it.players[0]].name for it in tables if len(it.players) == 1)
        for me, other in itertools.permutations(seats, 2):
            if me.table == other.table and me.status not in ("forfeit", "absent"):
                points[me.name] += (me.place < other.place) + (me.place == other.place) / 2
        after.append(points)
    told = [standings for diary in evidence.diaries.values() for standings in diary.standings]
    for standings in (standings_view(event), *told):
        if standings.event == id:
            shown = Counter({row.name: row.points for row in standings.rows})
            if shown != after[standings.rounds] or (standings.final and standings.rounds != len(deals)):
                yield "standings", f"event {id} had {shown} after {standings.rounds} rounds, of {after}"


def _check_challenge(evidence, window, finished):
    """Its table is worked out here from its races alone. Everyone in it plays."""
    id, opened = (
        window.id,
        [log[0][1] for log in evidence.races.values() if log[0][1].setup.window == window.id],
    )
    games = {race.seats[0].who.name: race for race in finished.values() if race.setup.window == id}
    if not (window.finished and len(opened) == len(games) == window.plan.seats):
        yield "challenge", f"challenge {id} is {window.phase}, with {len(opened)} attempts by {list(games)}"
        return
    if any(fact.deal != window.deal for fact in opened):
        yield "challenge", f"an attempt at {id} had another deal"
    tally = stored.decode(evidence.records[key_of.tally(id)], Tally)
    if (tally.entered, tally.racing, tally.ended) != (len(games), 0, len(games)):
        yield "challenge", f"challenge {id} counts {tally}"
    merits = {}
    for name, race in games.items():
        seat = race.seats[0]
        merits[name] = (1,) if seat.status == "forfeit" else (0, -seat.home, seat.reached[-1:])
        kept = stored.decode(evidence.records[key_of.attempt(id, seat.who.player)], Attempt)
        if (kept.race, kept.status, kept.reached, kept.counted) != (race.id, seat.status, seat.reached, True):
            yield "challenge", f"the stored attempt of {name} at {id} is not the log's"
    table = {
        name: (1 + sum(other < merit for other in merits.values()), games[name].seats[0].home)
        for name, merit in merits.items()
    }
    for name in games:
        yield from _check_views(window, name, evidence.diaries[name].windows.get(id, []), table)


def _check_views(window, name, views, table):
    for view in views:
        if view.phase == "over":
            if {row.name: (row.place, row.home) for row in view.rows} != table:
                yield "challenge", f"{name} was told another table for {window.id} than {table}"
            if (view.seed, view.commitment) != (window.deal.seed, commitment(window.deal.seed)):
                yield "challenge", f"{name} was told another seed for {window.id} than the log has"
        elif view.seed or (view.turn != "played" and any(row.home or row.place for row in view.rows)):
            yield "secret", f"{name} was told the seed or a score of {window.id} too soon"
        elif view.rated and view.turn != "played" and [row.name for row in view.rows] != [name]:
            yield "secret", f"{name} was told of their rival in {window.id} too soon"


def figures(evidence):
    counts = Counter(events=len(evidence.events), challenges=len(evidence.windows))
    for log in evidence.races.values():
        setup = log[0][1].setup
        counts[f"races of the kind {policy_of(setup).kind}"] += 1
        counts["seats taken over"] += (
            sum(isinstance(fact, f.Arrived) for _, fact in log) - setup.options.players
        )
    for diary in evidence.diaries.values():
        counts["acknowledged moves"] += sum(map(len, diary.moves.values()))
    return dict(counts)
