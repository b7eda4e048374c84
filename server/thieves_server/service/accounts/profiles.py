"""What players have achieved: profiles, histories and the leaderboard."""

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.messages import lobby as m
from thieves_protocol.text import clean_name, quoted

from ...domain.careers import LeaderboardRow
from ...domain.shapes import recast
from ...store import stored
from ...store.base import Store
from ...store.stored import Account, HistoryEntry
from .. import permissions
from ..session import Player

_LEADERBOARD_LENGTH = 100
_HISTORY_PAGE = 50
_MOST_SKIPPED = 1_000_000


class Profiles:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def leaderboard(self, game: str) -> m.Leaderboard:
        found = await self._store.scan(stored.leaderboard(game), _LEADERBOARD_LENGTH)
        return m.Leaderboard(game, [recast(stored.decode(row, LeaderboardRow), m.Rating) for _, row in found])

    async def profile(self, asker: Player, name: str, skip: int) -> m.Profile:
        """The profile of `name`, or without one the asker's own. Raises Refusal."""
        player = stored.player_id(clean_name(name)) if name else asker.id
        mine = player == asker.id
        if not mine:
            permissions.check_may_browse(asker)
        account = await stored.fetch(self._store, stored.account(player), Account)
        if account is None:
            raise Refusal(RefusalCode.UNKNOWN, f"nobody on this server is called {quoted(name)}")
        career = await stored.fetch_career(self._store, player)
        skip = min(max(skip, 0), _MOST_SKIPPED)
        history = await self._store.scan(stored.history(player, public_only=not mine), _HISTORY_PAGE, skip)
        return m.Profile(
            account.name,
            [recast(skill.shown(account.name, game), m.Rating) for game, skill in career.skills.items()],
            [recast(totals, m.Tally) for totals in career.tallies],
            # Whom someone races in private is their own business, unless it is the asker.
            [recast(record, m.HeadToHead) for record in career.rivals if mine or record.rival == asker.name],
            [recast(stored.decode(entry, HistoryEntry), m.PastRace) for _, entry in history],
        )
