"""What players have achieved: profiles, histories and the leaderboard."""

from dataclasses import dataclass

from msgspec.structs import replace

from thieves_protocol.messages import lobby as m
from thieves_protocol.text import clean_name

from ..domain.careers import Career, LeaderboardRow, Rivalry
from ..domain.profile_tables import leaderboard_table, profile_tables
from ..domain.shapes import recast
from ..rules.games import find_game
from ..service import permissions
from ..service.accounts import names
from ..service.accounts.preferences import preferences
from ..service.session import Session
from ..store import key_of, stored
from ..store.base import Store
from ..store.stored import HistoryEntry
from .registry import handles

_LEADERBOARD_LENGTH = 100
_HISTORY_PAGE = 50
_MOST_SKIPPED = 1_000_000


@dataclass
class ProfileHandlers:
    store: Store

    @handles(m.GetLeaderboard, "watcher", cost=5)
    async def leaderboard(self, session: Session, request: m.GetLeaderboard) -> m.Leaderboard:
        game = find_game(request.game).name
        rows = await stored.scan(self.store, key_of.leaderboard(game), LeaderboardRow, _LEADERBOARD_LENGTH)
        now = await names.current_names(self.store, rows)
        shown = [replace(row, name=now.get(player, row.name)) for player, row in rows.items()]
        ratings = [recast(row, m.Rating) for row in shown]
        return m.Leaderboard(game, ratings, leaderboard_table(ratings))

    @handles(m.GetProfile, "guest", cost=5)
    async def profile(self, session: Session, request: m.GetProfile) -> m.Profile:
        asker, name = session.player, request.name
        player, account, _ = await names.holder(self.store, clean_name(name or asker.name))
        if player != asker.id:
            permissions.check_may_browse(asker)
        if account is None:
            (player, _, _), account = await names.find(self.store, name, thorough=False)
        mine = player == asker.id
        career = await stored.fetch(self.store, key_of.career(player), Career) or Career()
        prefix, skip = key_of.history(player, public_only=not mine), min(max(request.skip, 0), _MOST_SKIPPED)
        history = (await stored.scan(self.store, prefix, HistoryEntry, _HISTORY_PAGE, skip)).values()
        met = {it.rival for it in career.rivals} | {it.name for past in history for it in past.places}
        renamed = await names.renamed(self.store, list(met))
        rivals = _merged(career.rivals, renamed)
        profile = m.Profile(
            account.name,
            [recast(skill.shown(account.name, game), m.Rating) for game, skill in career.skills.items()],
            [recast(totals, m.Tally) for totals in career.tallies if not totals.kind],
            # Whom someone races in private is their own business, unless it is the asker.
            [recast(record, m.HeadToHead) for record in rivals if mine or record.rival == asker.name],
            [recast(_with_names(past, renamed), m.PastRace) for past in history],
        )
        profile.own_clock = [recast(totals, m.Tally) for totals in career.tallies if totals.kind]
        profile.progress = [recast(it, m.RatingPoint) for it in career.progress]
        profile.par = [recast(it, m.AgainstPar) for it in career.par]
        profile.may_challenge = not mine and asker.role in ("player", "organiser")
        profile.blocked = player in (await preferences(self.store, asker.id)).blocked
        return replace(profile, tables=profile_tables(profile, mine))


def _with_names(past: HistoryEntry, renamed: dict[str, str]) -> HistoryEntry:
    return replace(past, places=[replace(it, name=renamed.get(it.name, it.name)) for it in past.places])


def _merged(rivals: tuple[Rivalry, ...], renamed: dict[str, str]) -> list[Rivalry]:
    """One record for each person, whatever they were called when they were met."""
    merged: dict[str, Rivalry] = {}
    for it in rivals:
        name = renamed.get(it.rival, it.rival)
        old = merged.get(name, Rivalry(rival=name))
        merged[name] = replace(old, won=old.won + it.won, tied=old.tied + it.tied, lost=old.lost + it.lost)
    return list(merged.values())
