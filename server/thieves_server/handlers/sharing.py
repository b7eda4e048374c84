"""What a personal server does around each request: it shares games, and keeps visitors to those."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

from thieves_protocol.dates import instant, parse_start
from thieves_protocol.event_settings import read_settings
from thieves_protocol.local import outlives_its_link
from thieves_protocol.messages import devices, events, race, windows
from thieves_protocol.messages.actions import Act, Created, CreateEvent
from thieves_protocol.messages.base import Reply, Request
from thieves_protocol.messages.evenings import EditEvent
from thieves_protocol.messages.session import LookIn, Notice, Ping, Share, SignIn, Welcome

from ..domain.news import Tiding
from ..eventlog.kinds import EVENT, RACE, WINDOW
from ..service.accounts.invites import Invites
from ..service.accounts.shared_games import DEVICES, SharedGames, lasting_event
from ..service.events.followers import followed_event
from ..service.live.viewer import Viewer
from ..service.news.inboxes import Inboxes
from ..service.session import Player, Session
from ..service.windows.following import WindowFollower
from .registry import Handle, Routes
from .session import LocalOwner

_OPENING = (race.OpenRace, windows.OpenChallenge, events.OpenEvent, CreateEvent, devices.LinkDevice)
_NEW_LINK_SECONDS = 3600


class _Game(NamedTuple):
    kind: str
    id: str


@dataclass
class _Wishes:
    """What is known of one connection."""

    shares: bool = False  # it has sent `share`, which holds for what it opens until it sends `leave`
    waits: bool = False  # it needs the shared port, for a game that it has yet to open
    told: bool = False  # whether it was last given the shared address for its invites
    game: _Game | None = None  # what its last request was about


@dataclass
class Sharing:
    games: SharedGames
    invites: Invites
    inboxes: Inboxes
    local: LocalOwner
    sessions: set[Session]
    owners: Callable[[], Awaitable[set[str]]]
    _wishes: WeakKeyDictionary[Session, _Wishes] = field(default_factory=WeakKeyDictionary)

    def around(self, routes: Routes) -> Routes:
        return {
            kind: route if kind is Ping else route._replace(handle=partial(self._handle, route.handle))
            for kind, route in routes.items()
        }

    async def has_company(self) -> bool:
        """Whether anyone on the shared port has a reason to be there."""
        current = await self.games.current()
        return any(not it.visiting or current.keys() - {DEVICES} for it in self._outside())

    async def needs_port(self) -> bool:
        waiting = any(wishes.waits and not session.closed for session, wishes in self._wishes.items())
        if any(not it.visiting for it in self._outside()):
            await self.games.expect_devices()
        return waiting or await self.games.any_on() or await self.has_company()

    def say(self, text: str) -> None:
        """Tell the owner how their tunnel is doing."""
        for session in self.sessions:
            wishes = self._wishes.get(session, _Wishes())
            if (wishes.told or wishes.waits) and session.signed_in and session.player.owner:
                session.send(Notice(text, "tunnel"))

    async def tell_of_new_link(self) -> None:
        self.say("The tunnel is back, with a new link.")
        way, until = self.local.way_in(shared=True), self.inboxes.clock.date() + _NEW_LINK_SECONDS
        for session in [it for it, wishes in self._wishes.items() if wishes.told and not it.closed]:
            session.send(way)
        await self.inboxes.tell(await self.owners(), Tiding(way.site, "new-link", "", until, slot="link"))

    def _outside(self) -> list[Player]:
        return [it.player for it in self.sessions if it.peer.shared and it.signed_in]

    def _owner_is_at(self, id: str) -> bool:
        here = [it for it, wishes in self._wishes.items() if wishes.game and wishes.game.id == id]
        return any(it.signed_in and not (it.closed or it.player.visiting) for it in here)

    async def _handle(self, handle: Handle, session: Session, request: Request) -> Reply | None:
        wishes = self._wishes.setdefault(session, _Wishes())
        await self._check_code(session, request)
        await self._check_ends_tonight(session, request)
        earlier = _sequel_to(session, request)
        if earlier or isinstance(request, _OPENING):
            return await self._open(handle, session, request, earlier)
        # A tunnel takes a while, and the port must stay open for it.
        waited, wishes.waits = wishes.waits, wishes.waits or isinstance(request, Share)
        try:
            reply = await handle(session, request)
        finally:
            wishes.waits = waited
        if isinstance(request, Share):
            wishes.shares, wishes.waits = True, wishes.game is None
            if wishes.game:
                await self.games.add(*wishes.game)
        elif isinstance(request, race.Leave):
            wishes.shares = wishes.waits = False
        elif isinstance(reply, Welcome):
            way = self.local.way_in(session.peer.shared)
            reply.address, reply.site = way.address, way.site
        game = wishes.game = wishes.game if isinstance(request, Share) else _game_of(session, request)
        self._tell(session, await self.games.has(game.id) if game else wishes.shares)
        return reply

    async def _open(self, handle: Handle, session: Session, request: Request, earlier: str) -> Reply | None:
        """A sequel is shared if the `earlier` game was. The client is told before it is sent any invite."""
        wishes = self._wishes[session]
        if session.player.visiting and not self._owner_is_at(earlier):
            await self.games.check_guest_may_follow(earlier)
        # What the owner opens on another device would be no use on this machine alone.
        elsewhere = session.peer.shared and not session.player.visiting
        shared = wishes.waits = await self.games.has(earlier) if earlier else wishes.shares or elsewhere
        try:
            if shared:
                await self.local.share_again()
            self._tell(session, shared)
            reply = await handle(session, request)
            made = _Game(EVENT.noun, reply.event) if isinstance(reply, Created) else None
            wishes.game = made or _game_of(session, request)
            if shared and isinstance(request, devices.LinkDevice):
                await self.games.expect_devices()
            elif shared and wishes.game:
                await self.games.add(*wishes.game, after=earlier)
            return reply
        finally:
            wishes.waits = False

    async def _check_ends_tonight(self, session: Session, request: Request) -> None:
        """A tunnel's link is new at each start, so nothing that lasts may rest on it."""
        wishes, what = self._wishes[session], ""
        if isinstance(request, Share):
            what = await self.games.lasting(*wishes.game) if request.internet and wishes.game else ""
        elif self.local.by_tunnel and (what := _lasting(request, self.inboxes.clock.date())):
            game = (
                request.window
                if isinstance(request, windows.ChallengeBack)
                else getattr(request, "event", "")
            )
            shared = (
                await self.games.has(game.strip().lower()) if game else wishes.shares or session.peer.shared
            )
            what *= shared
        if what:
            raise outlives_its_link(what)

    async def _check_code(self, session: Session, request: Request) -> None:
        """To a visitor, an invite opens only a shared game or a name. Signing in has checks of its own."""
        visitor = session.player.visiting if session.signed_in else session.peer.shared
        if visitor and (code := getattr(request, "code", b"")) and not isinstance(request, SignIn | LookIn):
            grant = await self.invites.look_up(code, session.peer.address)
            if grant.opens != "identity":
                await self.games.following([grant.target])

    def _tell(self, session: Session, shared: bool) -> None:
        if shared != self._wishes[session].told and not session.peer.shared:
            self._wishes[session].told = shared
            session.send(self.local.way_in(shared))


def _lasting(request: Request, date: int) -> str:
    """What the request would make, if that goes on for longer than an evening."""
    if isinstance(request, CreateEvent | Act):
        values = read_settings(request.values)
        return lasting_event(values.get("every"), values.get("window"))
    if isinstance(request, events.OpenEvent | EditEvent):
        zone = request.zone or "UTC"
        start = instant(parse_start(request.start, zone, date), zone) if request.start else 0
        return lasting_event(request.every, request.window, start - date)
    return "a challenge" if isinstance(request, windows.OpenChallenge | windows.ChallengeBack) else ""


def _sequel_to(session: Session, request: Request) -> str:
    """The ID of the game whose sequel the request asks for, if it does."""
    if isinstance(request, windows.ChallengeBack):
        return request.window.strip().lower()
    wanted = isinstance(request, race.Rematch) and request.answer != "no"
    game = _game_of(session, request) if wanted else None
    return game.id if game else ""


def _game_of(session: Session, request: Request) -> _Game | None:
    """The game that the request names, or else the one that the session is at. Practice is none."""
    # In `say`, the field of this name is a flag.
    named = getattr(request, "event", "")
    if event := (named.strip().lower() if isinstance(named, str) else "") or followed_event(session):
        return _Game(EVENT.noun, event)
    if isinstance(session.subscription, WindowFollower):
        return _Game(WINDOW.noun, session.subscription.audience.log.id)
    if isinstance(session.visit, Viewer) and session.visit.room.log.state.setup.join:
        return _Game(RACE.noun, session.visit.room.log.id)
    return None
