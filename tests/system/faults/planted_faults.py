"""Faults to plant in sound evidence, each with the kind of finding that it must cause."""

from msgspec.structs import replace

from thieves_server.domain.careers import Career, add_race
from thieves_server.domain.deal import Deal
from thieves_server.domain.event.facts import RoundClosed, Scored
from thieves_server.domain.race import facts as f
from thieves_server.domain.race.state import apply
from thieves_server.domain.window.attempts import Attempt
from thieves_server.store import key_of, stored

PLANTS = []


def plant(kind):
    return lambda function: PLANTS.append((function, kind)) or function


def _rated_log(evidence):
    return next(
        log
        for log in evidence.races.values()
        if log[0][1].setup.rated and any(isinstance(fact, f.Began) for _, fact in log)
    )


def _last(log, kind):
    return max(index for index, (_, fact) in enumerate(log) if isinstance(fact, kind))


def _careers(evidence, log):
    keys = [key_of.career(occupant.player) for occupant in log[0][1].setup.occupants]
    return keys, [stored.decode(evidence.records[key], Career) for key in keys]


@plant("lost")
def a_move_is_lost(evidence):
    log = _rated_log(evidence)
    del log[_last(log, f.Moved)]


@plant("lost")
def a_race_is_lost(evidence):
    del evidence.races[_rated_log(evidence)[0][1].setup.id]


@plant("doubled")
def a_move_is_doubled(evidence):
    log = _rated_log(evidence)
    log.insert(_last(log, f.Moved), log[_last(log, f.Moved)])


@plant("board")
def the_deal_changes(evidence):
    log = _rated_log(evidence)
    log[0] = log[0][0], replace(log[0][1], deal=Deal(seed=bytes(32)))


@plant("result")
def a_race_is_settled_twice(evidence):
    log = _rated_log(evidence)
    log.append(log[_last(log, f.Settled)])


@plant("result")
def a_player_hears_a_second_result(evidence):
    setup = _rated_log(evidence)[0][1].setup
    results = evidence.diaries[setup.occupants[0].name].results[setup.id]
    results.append(replace(results[0], places=[replace(place, place=2) for place in results[0].places]))


@plant("rating")
def a_race_is_rated_twice(evidence):
    log, race = _rated_log(evidence), None
    for at, fact in log:
        race = apply(race, fact, at)
    keys, careers = _careers(evidence, log)
    for seat, career in add_race(dict(enumerate(careers)), race).items():
        evidence.records[keys[seat]] = stored.encode(replace(careers[seat], skills=career.skills))


@plant("rating")
def a_race_is_not_rated(evidence):
    (key, _), (career, _) = _careers(evidence, _rated_log(evidence))
    evidence.records[key] = stored.encode(replace(career, skills={}))


@plant("standings")
def a_round_is_scored_twice(evidence):
    log = next(iter(evidence.events.values()))
    log.append(log[_last(log, Scored)])


@plant("standings")
def points_are_given_twice(evidence):
    log = next(iter(evidence.events.values()))
    for index, (at, fact) in enumerate(log):
        if isinstance(fact, RoundClosed):
            results = tuple(replace(result, halves=result.halves * 2) for result in fact.results)
            log[index] = at, replace(fact, results=results)


def _attempt_log(evidence):
    return next(log for log in evidence.races.values() if log[0][1].setup.window)


@plant("challenge")
def a_second_attempt_is_given(evidence):
    at, opened = _attempt_log(evidence)[0]
    evidence.races["again"] = [(at, replace(opened, setup=replace(opened.setup, id="again")))]


@plant("challenge")
def an_attempt_is_stored_with_another_score(evidence):
    setup = _attempt_log(evidence)[0][1].setup
    key = key_of.attempt(setup.window, setup.attempt)
    attempt = stored.decode(evidence.records[key], Attempt)
    evidence.records[key] = stored.encode(replace(attempt, reached=(0, *attempt.reached)))


@plant("secret")
def a_challenge_gives_its_seed_away(evidence):
    opened = _attempt_log(evidence)[0][1]
    evidence.diaries[opened.setup.occupants[0].name].windows[opened.setup.window][0].seed = opened.deal.seed
