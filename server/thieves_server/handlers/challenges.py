"""Challenges: one player opens a window and sends its invite."""

import contextlib
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from thieves_protocol.errors import BadInput, Refusal, RefusalCode
from thieves_protocol.messages import windows as m
from thieves_protocol.messages.lobby import Block
from thieves_protocol.times import SECOND

from ..domain.news import Tiding
from ..domain.race.facts import Terms
from ..domain.race.options import check_options, check_window
from ..domain.window import attempts
from ..domain.window import state as f
from ..domain.window.attempts import Attempt
from ..eventlog.log import WindowLog
from ..runtime.context import Runtime
from ..service.accounts import preferences
from ..service.accounts.invites import grants, new_code
from ..service.accounts.names import current_names, find
from ..service.accounts.sanctions import Sanctions
from ..service.accounts.server_key import ServerIdentity
from ..service.limits import RACE_COST, Limits, cost_of
from ..service.news.inboxes import Inboxes
from ..service.session import Player, Session
from ..service.windows.following import WindowFollowers
from ..service.windows.windows import Windows
from ..store import key_of, stored
from ..store.base import Store
from ..store.transaction import Transaction
from .registry import handles
from .windows import WindowHandlers


@dataclass
class ChallengeHandlers:
    store: Store
    runtime: Runtime
    server: ServerIdentity
    limits: Limits
    sanctions: Sanctions
    windows: Windows
    followers: WindowFollowers
    inboxes: Inboxes
    at_window: WindowHandlers
    most_open: int

    @handles(m.OpenChallenge, "player", cost=10)
    async def open(self, session: Session, request: m.OpenChallenge) -> None:
        options, player = request.options, session.player
        if options.bots or options.best_of != 1:
            raise BadInput("a challenge is one game between people: it has no bots and no best of N")
        if not 2 <= options.players <= m.MOST_CHALLENGED + 1:
            raise BadInput(f"a challenge is for you and 1 to {m.MOST_CHALLENGED} others")
        terms = replace(check_options(replace(options, players=2)), players=options.players, public=False)
        source = f"challenge {player.id}".encode() + (request.key or self.runtime.random.randbytes(16))
        seconds = check_window(request.within) // SECOND + 1
        if request.to and options.players != 2:
            raise BadInput("a challenge by name is for two players")
        rival = await self._rival_named(player, request.to) if request.to else None
        log = rival and await self._unanswered(player.id, rival.player)
        if log and log.state.plan.options != terms:
            reason = "{name} has yet to answer your last challenge, which has other terms"
            raise Refusal(RefusalCode.TOO_MANY, reason, name=request.to)
        log = log or await self._open(player, source, terms, seconds)
        await self._enter(log, Attempt(player.id, player.name))
        if rival:
            await self._enter(log, rival)
            await self._tell(rival.player, "challenged", player, log)
        await self.followers.follow(session, log)

    @handles(m.ChallengeBack, "guest", cost=20)
    async def open_return(self, session: Session, request: m.ChallengeBack) -> None:
        """Whoever asks first opens it, and the others find it among their turns."""
        first = await self.at_window.find(session, request.window)
        plan, player = first.state.plan, session.player
        everyone = await self.windows.attempts(first) if plan.kind == "challenge" else []
        if not any(
            attempt.player == player.id and (attempt.played or first.state.closed) for attempt in everyone
        ):
            raise Refusal(RefusalCode.NOT_OVER, "you can challenge back once you have played a challenge")
        if plan.rated and not first.state.finished:
            # It would name me to a rival who is still playing.
            raise Refusal(RefusalCode.NOT_OVER, "you can challenge back once this duel is over")
        # A guest gets no empty places to hand out.
        places = max(len(everyone), 2) if player.role == "guest" else plan.options.players
        terms = replace(plan.options, deal="", players=places)
        log = first
        # A return that is over has a return of its own.
        while log is first or log.state.closed:
            log = await self._open(player, f"back {log.id}".encode(), terms, plan.closes_at - plan.date)
        banned = await self.sanctions.banned()
        names = await current_names(self.store, (it.player for it in everyone if it.player not in banned))
        for attempt in everyone:
            asking = attempt.player == player.id
            # Whoever ignored the last return is left out, or one player could fill their turns for ever.
            willing = (attempt.race or not attempt.unasked) and not await self._blocks(attempt.player, player)
            if attempt.player in names and (asking or willing):
                with contextlib.suppress(Refusal):
                    await self._enter(log, Attempt(attempt.player, names[attempt.player], unasked=not asking))
                    if not asking and log.state.plan.opener == player.id:
                        await self._tell(attempt.player, "challenged", player, log)
        await self.followers.follow(session, log)

    async def accept(self, session: Session, window: str, play: bool) -> None:
        """Take a place in a challenge or, without `play`, only follow it."""
        log, player = await self.windows.find(window), session.player
        if self.runtime.clock.date() >= log.state.closes_at:
            await self.windows.check_date(log)
        if play and not await self.windows.attempt(window, player.id):
            self.limits.spend(player, RACE_COST)
            await self._enter(log, Attempt(player.id, player.name))
            await self._tell(log.state.plan.opener, "accepted", player, log)
        await self.followers.follow(session, log)

    @handles(m.CloseChallenge, "guest", cost=5)
    async def close(self, session: Session, request: m.CloseChallenge) -> None:
        player, log = session.player, await self.at_window.find(session, request.window)
        if log.state.plan.rated:
            raise Refusal(RefusalCode.NOT_ALLOWED, "a rated duel cannot be withdrawn")
        if log.state.plan.opener != player.id:
            raise Refusal(RefusalCode.NOT_OPENER, "only the player who opened a challenge can close it")
        banned = await self.sanctions.banned()
        everyone = await self.windows.attempts(log)
        waiting = [
            it.name for it in everyone if it.status == "waiting" and it.player not in (player.id, *banned)
        ]
        if waiting and any(it.race for it in everyone) and not log.state.closed:
            # Otherwise the opener could keep a rival from beating them.
            raise Refusal(RefusalCode.NOT_OVER, f"{waiting[0]} is in this challenge and has yet to play")
        await log.submit(lambda window, _: None if window.closed else f.Closed())

    @handles(m.Decline, "guest", cost=10)
    async def decline(self, session: Session, request: m.Decline) -> None:
        await self._decline(session.player, await self.at_window.find(session, request.window), request.block)

    @handles(Block, "watcher", cost=20)
    async def block(self, session: Session, request: Block) -> None:
        """Blocking someone also declines the challenge of theirs that waits for me."""
        (other, _, _), _ = await find(self.store, request.name, thorough=False)
        await preferences.block(self.store, session.player.id, other, request.blocked)
        if request.blocked and (log := await self._unanswered(other, session.player.id)):
            await self._decline(session.player, log, block=False)

    async def _decline(self, player: Player, log: WindowLog, block: bool) -> None:
        await self.windows.change(log, player.id, attempts.decline)
        await self.store.commit({}, {key_of.pending_window(player.id, log.state.plan): None})
        if block:
            await preferences.block(self.store, player.id, log.state.plan.opener, True)
        await self.windows.tell(log)
        if log.state.plan.seats == 2:
            await log.submit(lambda window, _: None if window.closed else f.Closed())
        await self._tell(log.state.plan.opener, "declined", player, log)

    async def _rival_named(self, player: Player, typed: str) -> Attempt:
        (id, _, _), account = await find(self.store, typed, thorough=False)
        if id == player.id:
            raise BadInput("you cannot challenge yourself")
        if id in await self.sanctions.banned() or await self._blocks(id, player):
            raise Refusal(RefusalCode.NOT_ALLOWED, "{name} is not taking your challenges", name=account.name)
        return Attempt(id, account.name, unasked=True)

    async def _blocks(self, other: str, player: Player) -> bool:
        return player.id in (await preferences.preferences(self.store, other)).blocked

    async def _unanswered(self, opener: str, rival: str) -> WindowLog | None:
        """Asking again leads to the same challenge, so nobody's turns can be filled with them."""
        for id in await stored.scan_ids(self.store, key_of.open_challenge(opener), self.most_open):
            theirs = await self.windows.attempt(id, rival)
            waits = theirs and theirs.unasked and theirs.status == "waiting"
            if waits and not (log := await self.windows.find(id)).state.closed:
                return log
        return None

    async def _open(self, player: Player, source: bytes, terms: Terms, seconds: int) -> WindowLog:
        id, date = self.server.secret_id(source), self.runtime.clock.date()
        if (log := await self.windows.find(id)).exists:
            return log
        self.limits.spend_on_game(player, cost_of(terms) + terms.players)
        join, watch = new_code(self.runtime.random), new_code(self.runtime.random)

        async def note(records: Transaction) -> None:
            await records.exclude_others(key_of.opening(player.id))
            if len(await self.store.scan(key_of.open_challenge(player.id), self.most_open)) >= self.most_open:
                reason = f"you have {self.most_open} challenges open: wait for one to end, or close it"
                raise Refusal(RefusalCode.TOO_MANY, reason)
            records.put(key_of.open_challenge(player.id, id), date)
            records.changes |= grants(id, {"race": join, "race-watch": watch}, challenge=True)

        plan = f.Plan(
            id=id,
            kind="challenge",
            title=f"{player.name}'s challenge",
            options=terms,
            date=date,
            closes_at=date + seconds,
            seats=terms.players,
            opener=player.id,
            join=join,
            watch=watch,
        )
        return await self.windows.open(plan, note)

    async def _tell(self, whom: str, code: str, of: Player, log: WindowLog) -> None:
        id, until = log.id, log.state.closes_at
        # The result that follows a refusal must not take its place.
        slot = "" if code == "declined" else id
        await self.inboxes.tell(
            [whom], Tiding(f"{id} {code} {of.id}", code, id, until, {"name": of.name}, slot)
        )

    async def _enter(self, log: WindowLog, new: Attempt) -> None:
        if not await self.windows.attempt(log.id, new.player):
            await self.windows.change(log, new.player, partial(attempts.enter, new=new))
            await self.windows.tell(log)
