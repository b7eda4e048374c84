"""Challenges: one player opens a window and sends its invite."""

import contextlib
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from thieves_protocol.errors import BadInput, Refusal, RefusalCode
from thieves_protocol.invites import make_id
from thieves_protocol.messages import windows as m
from thieves_protocol.times import SECOND

from ...domain.news import Tiding
from ...domain.race.facts import Terms
from ...domain.race.options import check_options, check_window
from ...domain.window import attempts
from ...domain.window import state as f
from ...domain.window.attempts import Attempt
from ...eventlog.log import WindowLog
from ...runtime.context import Runtime
from ...store import key_of
from ...store.base import Store
from ...store.stored import Grant
from ...store.transaction import Transaction
from ..accounts.invites import new_code
from ..accounts.names import current_names
from ..accounts.sanctions import Sanctions
from ..accounts.server_key import ServerIdentity
from ..limits import RACE_COST, Limits, cost_of
from ..news.inboxes import Inboxes
from ..session import Player, Session
from .following import WindowFollowers
from .windows import Windows


@dataclass
class Challenges:
    """Every method may raise ThievesError."""

    store: Store
    runtime: Runtime
    server: ServerIdentity
    limits: Limits
    sanctions: Sanctions
    windows: Windows
    followers: WindowFollowers
    inboxes: Inboxes
    most_open: int

    async def open(self, session: Session, request: m.OpenChallenge) -> None:
        options, player = request.options, session.player
        if options.bots or options.best_of != 1:
            raise BadInput("a challenge is one game between people: it has no bots and no best of N")
        if not 2 <= options.players <= m.MOST_CHALLENGED + 1:
            raise BadInput(f"a challenge is for you and 1 to {m.MOST_CHALLENGED} others")
        terms = replace(check_options(replace(options, players=2)), players=options.players, public=False)
        source = f"challenge {player.id}".encode() + (request.key or self.runtime.random.randbytes(16))
        log = await self._open(player, source, terms, check_window(request.within) // SECOND + 1)
        await self._enter(log, Attempt(player.id, player.name))
        await self.followers.follow(session, log)

    async def open_return(self, session: Session, first: WindowLog) -> None:
        """Whoever asks first opens it, and the others find it among their turns."""
        plan, player = first.state.plan, session.player
        everyone = await self.windows.attempts(first) if plan.kind == "challenge" else []
        if not any(
            attempt.player == player.id and (attempt.played or first.state.closed) for attempt in everyone
        ):
            raise Refusal(RefusalCode.NOT_OVER, "you can challenge back once you have played a challenge")
        # A guest gets no empty places to hand out.
        places = max(len(everyone), 2) if player.role == "guest" else plan.options.players
        terms = replace(plan.options, deal="", players=places)
        log = await self._open(player, f"back {plan.id}".encode(), terms, plan.closes_at - plan.date)
        banned = await self.sanctions.banned()
        names = await current_names(self.store, (it.player for it in everyone if it.player not in banned))
        for attempt in everyone if not log.state.closed else ():
            asking = attempt.player == player.id
            # Whoever ignored the last return is left out, or one player could fill their turns for ever.
            if attempt.player in names and (asking or attempt.race or not attempt.unasked):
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

    async def close(self, player: Player, log: WindowLog) -> None:
        if log.state.plan.opener != player.id:
            raise Refusal(RefusalCode.NOT_OPENER, "only the player who opened a challenge can close it")
        banned = await self.sanctions.banned()
        waiting = [
            it.name
            for it in await self.windows.attempts(log)
            if it.status == "waiting" and it.player != player.id and it.player not in banned
        ]
        if waiting and not log.state.closed:
            # Otherwise the opener could keep a rival from beating them.
            raise Refusal(RefusalCode.NOT_OVER, f"{waiting[0]} is in this challenge and has yet to play")
        await log.submit(lambda window, _: None if window.closed else f.Closed())

    async def _open(self, player: Player, source: bytes, terms: Terms, seconds: int) -> WindowLog:
        id, date = make_id(self.server.key.pem + source), self.runtime.clock.date()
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
            records.put(key_of.code(join), Grant("race", id, challenge=True))
            records.put(key_of.code(watch), Grant("race-watch", id, challenge=True))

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
        await self.inboxes.tell(
            [whom], Tiding(f"{id} {code} {of.id}", code, id, until, {"name": of.name}, id)
        )

    async def _enter(self, log: WindowLog, new: Attempt) -> None:
        if not await self.windows.attempt(log.id, new.player):
            await self.windows.change(log, new.player, partial(attempts.enter, new=new))
            await self.windows.tell(log)
