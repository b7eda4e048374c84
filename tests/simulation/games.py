"""One game of each kind, from its opening until every player has been told how it ended."""

import asyncio

from thieves_protocol.errors import Refusal
from thieves_protocol.messages.evenings import GetSeason
from thieves_protocol.messages.events import EventView, OpenEvent, Organise, Standings
from thieves_protocol.messages.lobby import Queue
from thieves_protocol.messages.race import Join, OpenRace, Options
from thieves_protocol.messages.windows import Begin, Daily, Duel, OpenChallenge, WindowView
from thieves_protocol.times import HOUR

SEASON = "Winter"


async def together(*work):
    """Unlike `gather`, it leaves none running once one has failed."""
    tasks = [asyncio.ensure_future(it) for it in work]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()


async def friendly_race(players, random):
    host, *guests = random.sample(players, len(players))
    await host.ask(OpenRace(_options(players, random), random.randbytes(16)))
    race = host.state.race
    await together(*(guest.ask(Join(race.join)) for guest in guests))
    await together(
        *(it.until(lambda state: state.result and state.result.race == race.race) for it in players)
    )


async def quick_matches(players, random):
    """Until each has played one. They queue again meanwhile, so that nobody is left without a rival."""
    waiting = list(players)

    async def seek(player):
        await asyncio.sleep(random.random())
        await player.ask(Queue())
        while waiting:
            await _pause(player)
            state = player.state
            if state.board and state.me and state.me.status != "racing":
                # After a rollback, the rival may have gone on to another match, so no result is waited for.
                await asyncio.sleep(2)
                waiting[:] = [it for it in waiting if it is not player]
            elif not (state.race and state.race.phase == "cancelled"):
                continue
            if waiting:
                await player.ask(Queue())

    await together(*map(seek, players))


async def challenge(players, random):
    # Each window is played with a new client, whose latest view cannot be that of an earlier one.
    await together(*(player.start() for player in players))
    opener, *others = random.sample(players, len(players))
    await opener.ask(OpenChallenge(_options(players, random), HOUR, random.randbytes(16)))
    invite = opener.state.latest(WindowView).join

    async def play(player):
        await asyncio.sleep(random.uniform(0, 3))
        if player in others:
            await player.ask(Join(invite))
        while (view := player.state.latest(WindowView)).phase != "over":
            # A rollback can leave a challenge that lacks a player, or put a new one in its place.
            if view.turn is None or view.join != invite:
                raise Refusal("gone", "this is not the challenge that was sent")
            await _take_any_turn(player)

    await together(*map(play, players))


async def rated_duels(players, random):
    """One plays first, and then the others reach for that deal at the same moment."""
    await together(*(player.start() for player in players))

    async def play(player):
        try:
            await player.ask(Duel())
        except Refusal as refusal:
            if refusal.code != "too-many":
                raise
            await asyncio.sleep(5)
            return
        while (view := player.state.latest(WindowView)).turn != "played" and view.phase != "over":
            await _take_any_turn(player)

    first, *others = random.sample(players, len(players))
    await play(first)
    await together(*map(play, others))


async def daily(players, random):
    async def play(player):
        await player.start()
        await player.ask(Daily())
        while (view := player.state.latest(WindowView)).turn != "played" and view.phase != "over":
            await _take_any_turn(player)
        await asyncio.sleep(random.uniform(2, 8))

    await together(*map(play, players))


async def live_event(players, random):
    format = random.choice(("all-play", "swiss", "round-robin"))
    await _event(players, random, format=format, rounds=0 if format == "round-robin" else 2)


async def league(players, random):
    await together(*(player.start() for player in players))
    await _event(players, random, format=random.choice(("all-play", "swiss")), rounds=2, window=HOUR)


async def _event(players, random, **plan):
    """The first player is one of the server's organisers. Four players need no byes."""
    organiser, key = players[0], random.randbytes(16)
    await organiser.ask(
        OpenEvent("Club", _options(players, random), break_time=0, key=key, season=SEASON, **plan)
    )
    event = organiser.state.event

    async def start():
        await together(*(player.ask(Join(event.join)) for player in players))
        await organiser.ask(Organise(event.event, "start", round=1))

    final = []

    async def play(player):
        # Nobody stops until all have seen the end, since a rollback can give any of them another turn.
        while not final:
            # A rollback can take it back to before its start.
            if player is organiser and organiser.state.latest(EventView).phase == "check-in":
                await start()
            await _take_any_turn(player)
            told = [each.state.latest(Standings) for each in players]
            if not final and all(it.event == event.event and it.final for it in told):
                final.extend({row.name: row.points for row in it.rows} for it in told)

    await start()
    await together(*map(play, players))
    points, *others = final
    assert all(other == points for other in others), "players were told different standings"
    season = await organiser.ask(GetSeason(SEASON))
    columns = [index for index, it in enumerate(season.events) if it.event == event.event and it.final]
    shown = {row.name: row.each[index] for row in season.rows for index in columns if row.name in points}
    assert shown == points, f"the season has {shown} for an event that ended with {points}"


async def _take_any_turn(player):
    """Begin an attempt if a window waits for one, and then pause."""
    view = player.state.latest(WindowView)
    if view and view.phase == "open" and view.commitment and view.turn == "waiting":
        try:
            await player.ask(Begin(view.window))
        except Refusal as refusal:
            # The view was out of date: the attempt has been played, or the day has ended.
            if refusal.code not in ("ended", "over"):
                raise
    await _pause(player)


async def _pause(player):
    await asyncio.sleep(0.5)
    if player.client.error:
        raise player.client.error


def _options(players, random):
    return Options(players=len(players), countdown=random.choice((0, 1000)))


# Each has players of its own, and this many.
GAMES = {friendly_race: 3, quick_matches: 4, live_event: 4, challenge: 3, league: 4, daily: 2, rated_duels: 3}
