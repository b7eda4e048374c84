"""Who is online, and who waits for a quick match."""

from collections.abc import Set
from itertools import islice

from thieves_protocol.messages.lobby import People, Waiter

from ...domain.lobby import Lobby
from ...store import key_of, stored
from ...store.base import Store
from ..accounts.preferences import hiding
from ..live.presence import Online, Presence
from ..session import Session

_MOST_LISTED = 30


def online_among(sessions: Set[Session]) -> Online:
    names = {it.player.id: it.player.name for it in sessions if it.at_home}
    # The same ones are chosen each time, so that an unchanged crowd costs no messages.
    return Online({id: names[id] for id in sorted(names)[:_MOST_LISTED]}, max(len(names) - _MOST_LISTED, 0))


async def read_people(store: Store, presence: Presence) -> People:
    nodes = presence.online()
    names = {id: name for it in nodes for id, name in it.names.items()}
    lobby = await stored.fetch(store, key_of.LOBBY, Lobby) or Lobby()
    waiting = list(islice(lobby.waiting(store.now()), _MOST_LISTED))
    hidden = await hiding(store, [*names, *(it.player for it in waiting)])
    shown = sorted((name for id, name in names.items() if id not in hidden), key=str.casefold)
    return People(
        shown[:_MOST_LISTED],
        len(shown[_MOST_LISTED:]) + sum(it.more for it in nodes),
        [
            # A rating would give a name away, by the leaderboard.
            Waiter(it.ticket, "", it.game, 0)
            if it.player in hidden
            else Waiter(it.ticket, it.name, it.game, it.rating)
            for it in waiting
        ],
    )
