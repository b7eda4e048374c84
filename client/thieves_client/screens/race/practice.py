"""Starting and resuming practice games."""

import datetime
from collections.abc import Callable

from msgspec.structs import replace

from thieves_protocol.messages.base import Reply, Request
from thieves_protocol.messages.lobby import Listing, ListRaces, Races, Retry
from thieves_protocol.messages.race import DealAgain, OpenRace, Options, RaceView, Resume
from thieves_protocol.notation import HOME
from thieves_protocol.records import Record, spell_record
from thieves_protocol.shuffle import RANDOM_DEALS
from thieves_protocol.text import loose_key

from ..base import Failed, Screen, Shell
from ..loading import after, entering
from ..words import as_move


def daily_deal(unix_seconds: float) -> str:
    """The UTC date's digits: 2031-04-25 is deal 20310425."""
    return f"{datetime.datetime.fromtimestamp(unix_seconds, datetime.UTC):%Y%m%d}"


def numbered(options: Options, token: bytes) -> Options:
    """A random deal gets a number, so that it can be played again or passed on."""
    if options.deal or options.winnable or options.prefer_winnable:
        return options
    return replace(options, deal=str(int.from_bytes(token, "big") % RANDOM_DEALS + 1))


def unfinished(races: list[Listing], options: Options) -> Listing | None:
    """The newest practice game that is what these options ask for."""
    for race in races:
        same_game = race.practice and _letters(race.game) == _letters(options.game)
        same_rules = race.take_back >= options.take_back and options.waste in ("all", race.waste)
        if (
            same_game
            and same_rules
            and (not race.number if options.winnable else options.deal in ("", race.number))
        ):
            return race
    return None


def practice(shell: Shell, options: Options, resume: bool) -> Screen:
    def request(races: list[Listing]) -> Request:
        old = unfinished(races, options)
        return (
            Resume(old.race) if old else OpenRace(numbered(options, shell.random_key()), shell.random_key())
        )

    def look_and_ask(then: Callable[[Reply], object], failed: Failed) -> None:
        def enter(mine: Races) -> None:
            shell.ask(request(mine.races), Reply, then, failed)

        shell.ask(ListRaces(mine=True), Races, enter, failed)

    return entering(shell, look_and_ask) if resume else after(shell, request([]))


def deal_again(shell: Shell, race: RaceView, same: bool = False) -> None:
    shell.send(DealAgain(race.race, same, shell.random_key()))


def retry(record: Record, key: bytes) -> Retry:
    """A practice game on a record's deal."""
    return Retry(spell_record(replace(record, moves=None, times=[])), key)


def ghost_race(record: Record, key: bytes) -> Retry:
    """A ghost is only when its cards went home, so other times are left out to keep a long game sendable."""
    moves, times = record.moves or [], record.times
    if len(times) == len(moves):
        homing = [(move := as_move(text)) is not None and move.target == HOME for text in moves]
        times = [time if home else 0 for time, home in zip(times, homing, strict=True)]
    return Retry(spell_record(replace(record, times=times)), key, ghost=True)


def _letters(game: str) -> str:
    return loose_key(game.replace("&", "and"))
