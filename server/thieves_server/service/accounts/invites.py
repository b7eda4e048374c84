"""The codes in invites: what each one opens, and a private server's own."""

import asyncio
from random import Random

from msgspec.structs import replace

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.invites import CODE_BYTES
from thieves_protocol.messages.session import Invitation, Opens, Role

from ...domain.race import commands
from ...domain.race.facts import Occupant
from ...domain.race.views import describe_race
from ...domain.window import attempts
from ...domain.window.attempts import Attempt, Tally
from ...eventlog.kinds import EVENT, RACE, WINDOW
from ...eventlog.runner import Runner
from ...rules.games import find_game
from ...runtime.config import Config
from ...runtime.context import Runtime
from ...store import key_of, stored
from ...store.stored import Grant
from ...store.transaction import Transaction, update
from .access import Access, AccessRecords
from .names import everyone

INVITED_ROLES: tuple[Role, ...] = ("player", "watcher", "organiser")
# An open server's invite carries only its address.
OPEN_CODE = bytes(CODE_BYTES)
_GUESSER_WAITS_SECONDS = 0.5
_NEWCOMER = "newcomer"  # no player has this ID
_NO_SEAT = (RefusalCode.FULL, RefusalCode.OVER, RefusalCode.CANCELLED)


def new_code(random: Random) -> bytes:
    return random.randbytes(CODE_BYTES)


def grants(target: str, codes: dict[Opens, bytes], challenge: bool = False) -> dict[str, bytes]:
    """The records that make a game's codes work. An empty code gets none."""
    made = {code: Grant(opens, target, challenge=challenge) for opens, code in codes.items() if code}
    return {key_of.code(code): stored.encode(grant) for code, grant in made.items()}


class Invites:
    def __init__(self, runner: Runner, runtime: Runtime, config: Config, access: Access) -> None:
        self._access, self.guests = access, config.guests
        self._runner, self._store = runner, runner.store
        self._runtime = runtime
        # A club shares one address, so this allows for many honest slips.
        self._guesses = runtime.rate_limits(rate=0.5, burst=30)

    async def look_up(self, code: bytes, address: str) -> Grant:
        """What a code opens. Raises Refusal.

        A good code is never refused, since its holder may share an address with someone who guesses.
        """
        if code == OPEN_CODE and not (await self._access.records()).private:
            return Grant("server", "player")
        grant = await stored.fetch(self._store, key_of.code(code), Grant)
        if grant is None:
            if not self._guesses.take(address):
                # A connection does one thing at a time, so this holds up its next guess.
                await asyncio.sleep(_GUESSER_WAITS_SECONDS)
                reason = "that invite is wrong, used or expired, like too many others from this address"
                raise Refusal(RefusalCode.TOO_FAST, reason)
            reason = "this server does not know that invite: it is wrong, used or expired"
            raise Refusal(RefusalCode.BAD_INVITE, reason)
        if 0 < grant.expires <= self._runtime.clock.date():
            raise Refusal(RefusalCode.BAD_INVITE, "that invite has expired")
        return grant

    async def not_yours(self, grant: Grant, code: bytes) -> Refusal:
        """For someone whom a personal invite does not let in."""
        account = await self._account_of(grant)
        if (await self._access.records()).may_claim(account, code):
            problem = "you must first join with it alone, which gives you that name"
        elif account.claim == stored.digest(code):
            problem = "it no longer works: ask an organiser for a new one"
        elif account.claim:
            problem = "an organiser has replaced it with a newer one"
        else:
            problem = "it has been used: link this device from one that has the name, or ask to be let in"
            return Refusal(
                RefusalCode.BAD_INVITE,
                f"that invite is {{name}}'s, and {problem}",
                name=account.name,
                remedy="ask-in",
            )
        return Refusal(RefusalCode.BAD_INVITE, f"that invite is {account.name}'s, and {problem}")

    async def no_entry(self, grant: Grant | None) -> Refusal:
        advice = "ask whoever runs it for an invite or, if you have a name here, ask to be let in"
        if grant and grant.opens.startswith(("event", "server")):
            advice = "that invite admits nobody new, so ask for a new one"
        elif grant and grant.opens.startswith("race") and (host := (await self.describe(grant)).host):
            advice = f"ask {host} for an invite to the server itself"
        return Refusal(RefusalCode.PRIVATE, f"this server is private: {advice}")

    async def _account_of(self, grant: Grant) -> stored.Account:
        if account := await stored.fetch(self._store, key_of.account(grant.target), stored.Account):
            return account
        raise Refusal(RefusalCode.BAD_INVITE, "that invite's member has been removed")

    async def describe(self, grant: Grant, player: str = _NEWCOMER) -> Invitation:
        found = Invitation(grant.opens, grant.name)
        if grant.opens in ("server", "identity"):
            found.club = (await self._access.records()).club
        if grant.personal:
            account = await self._account_of(grant)
            found.name, found.names = account.name, account.names
        if grant.opens.startswith("event") and (event := await self._runner.open(EVENT, grant.target)).exists:
            found.title = event.state.plan.name
        if grant.opens.startswith("race") and (race := await self._runner.open(RACE, grant.target)).exists:
            found.title = describe_race(race.state)
            found.host = next((seat.who.name for seat in race.state.seats if not seat.who.bot), "")
        if grant.challenge and (window := await self._runner.open(WINDOW, grant.target)).exists:
            plan = window.state.plan
            opener = await stored.fetch(self._store, key_of.account(plan.opener), stored.Account)
            found.title, found.challenge = f"{plan.title} at {find_game(plan.options.game).title}", True
            found.host = opener.name if opener else ""
        if grant.opens == "race" and (refusal := await self._no_seat(grant, player)):
            found.refusal, found.reason = refusal.code, refusal.reason
        return found

    async def _no_seat(self, grant: Grant, player: str) -> Refusal | None:
        """Why the player could not join a race or a challenge now. Nothing is stored."""
        store, id = self._store, grant.target
        try:
            if grant.challenge:
                tally = await stored.fetch(store, key_of.tally(id), Tally) or Tally()
                mine = await stored.fetch(store, key_of.attempt(id, player), Attempt)
                attempts.enter((await self._runner.open(WINDOW, id)).state, tally, mine, Attempt(player, ""))
            else:
                commands.join((await self._runner.open(RACE, id)).state, Occupant(player, ""))
        except Refusal as refusal:
            return refusal if refusal.code in _NO_SEAT else None
        return None

    async def role_offered(self, grant: Grant, code: bytes) -> Role | None:
        """The role that a code gives to whoever signs in with it."""
        if grant.opens == "server":
            codes = await self._sound_codes(await self._access.records())
            return next((role for role, it in codes.items() if it == code), None)
        if self._access.private and grant.opens.startswith("event"):
            event = await self._runner.open(EVENT, grant.target)
            return "guest" if event.exists and event.state.admits_with(code) else None
        if self._access.private and self.guests and grant.opens.startswith("race"):
            open_log, id = self._runner.open, grant.target
            game = await open_log(WINDOW, id) if grant.challenge else await open_log(RACE, id)
            is_open = game.exists and not game.state.closed
            return "guest" if is_open and await self.admits_guests(grant) else None
        return None

    async def admits_guests(self, grant: Grant) -> bool:
        """Not to a race or challenge whose codes would bring back someone who is shut out, as another."""
        if not self.guests:
            return False
        shut_out = await self._shut_out(await self._access.records())
        if any(grant.target in account.guest_of for account in shut_out.values()):
            return False
        if grant.challenge:
            keys = [key_of.attempt(grant.target, player) for player in shut_out]
            return not (keys and any(await self._store.get(keys)))
        race = (await self._runner.open(RACE, grant.target)).state
        return shut_out.keys().isdisjoint([*race.arrivals, *(it.player for it in race.setup.occupants)])

    async def server_codes(self, rotate: tuple[Role, ...] = ()) -> tuple[dict[Role, bytes], bool]:
        """A private server's code for each role, and whether any is new. Those in `rotate` are replaced.

        So is one that is no longer sound. Its record stays, because those who came by it may go on giving it.
        """

        async def replace_codes(change: Transaction) -> tuple[dict[Role, bytes], bool]:
            records = await self._access.records()
            codes, sound = dict(records.codes), await self._sound_codes(records)
            change.expect |= records.read
            for role in INVITED_ROLES:
                if role in rotate or role not in sound:
                    if role in rotate and role in codes:
                        change.changes[key_of.code(codes[role])] = None
                    codes[role] = new_code(self._runtime.random)
                    change.put(key_of.code(codes[role]), Grant("server", role))
            if "organiser" not in (*rotate, *sound):
                for holder, account in await everyone(self._store):
                    if records.role(account) == "organiser" and not records.shut_out(holder.id):
                        change.expect |= holder.read
                        kept = replace(account, admitted_by=stored.digest(codes["organiser"]))
                        change.put(key_of.account(holder.id), kept)
            change.put(key_of.INVITES, codes)
            return codes, codes != records.codes

        return await update(self._store, replace_codes)

    async def _sound_codes(self, records: AccessRecords) -> dict[Role, bytes]:
        """The server's codes, but for those that would let someone who is shut out return as another."""
        accounts = (await self._shut_out(records)).values()
        known = {digest for it in accounts for digest in (it.admitted_by, *it.server_invites.values())}
        return {role: code for role, code in records.codes.items() if stored.digest(code) not in known}

    async def _shut_out(self, records: AccessRecords) -> dict[str, stored.Account]:
        players = [player for player in records.sanctions if records.shut_out(player)]
        return await stored.fetch_each(self._store, key_of.account, players, stored.Account)
