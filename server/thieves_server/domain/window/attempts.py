"""The players' attempts at a window, and how they rank."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from thieves_protocol.errors import Refusal, RefusalCode
from thieves_protocol.messages.race import Status

from ..race import facts as race_facts
from ..race.deadlines import IDLE_LIMIT
from ..race.ranking import Placing, merit
from ..race.state import Race
from ..shapes import Stored
from .state import Window

MOST_GHOSTS = 8


class Attempt(Stored, frozen=True):
    """One player's place in a window. Its `status` is `waiting`, then `racing`, then how the game ended."""

    player: str  # for an event's bot or unclaimed name, an ID that nobody can sign in as
    name: str
    status: Status = "waiting"
    race: str = ""  # set once it has begun
    reached: tuple[int, ...] = ()
    bot: str = ""
    table: int = 0
    entrant: int = 0  # in an event
    unasked: bool = False  # a return challenge gave them this place, without their accepting it
    person: str = ""  # as in a race's Occupant
    moved: bool = False  # known once it has ended
    begins_at: int = 0  # in a rated duel, the date at which it begins by itself
    counted: bool = False  # in its player's career, once the window has closed
    rating: tuple[int, int] | None = None  # after a rated duel, and the change
    par: dict[str, int] = {}

    @property
    def ended(self) -> bool:
        return self.status not in ("waiting", "racing")

    @property
    def played(self) -> bool:
        """Whether this player's own game has ended. Someone who was withdrawn before beginning has none."""
        return self.ended and bool(self.race)

    @property
    def has_account(self) -> bool:
        return not (self.bot or race_facts.UNCLAIMED_MARK in self.player)

    @property
    def merit(self) -> tuple[int, int, int]:
        return merit(self.status if self.ended else "absent", self.reached)


class Tally(Stored, frozen=True):
    """A window's counts. Each change of an attempt is stored with them, if they are still as read."""

    entered: int = 0
    racing: int = 0
    ended: int = 0
    sealed: bool = False  # once it is, no attempt begins, so `racing` can only fall
    changes: int = 0

    def after(self, old: Attempt | None, new: Attempt | None) -> "Tally":
        def counts(attempt: Attempt | None) -> tuple[int, int, int]:
            return (1, attempt.status == "racing", attempt.ended) if attempt else (0, 0, 0)

        entered, racing, ended = (now - then for then, now in zip(counts(old), counts(new), strict=True))
        return Tally(
            self.entered + entered, self.racing + racing, self.ended + ended, self.sealed, self.changes + 1
        )


def enter(window: Window, tally: Tally, mine: Attempt | None, new: Attempt) -> Attempt | None:
    """None if the player is in already. Raises Refusal."""
    if mine:
        return None
    if window.closed or tally.sealed:
        raise Refusal(RefusalCode.OVER, f"this {window.plan.kind} has closed")
    if tally.entered >= window.plan.seats > 0:
        raise Refusal(RefusalCode.FULL, f"this challenge is full: all {window.plan.seats} places are taken")
    return new


def begin(window: Window, tally: Tally, mine: Attempt | None, race: str) -> Attempt | None:
    """None if it has begun already. Raises Refusal."""
    if mine is None:
        raise Refusal(RefusalCode.NO_SEAT, "you are not one of this deal's players")
    if mine.status == "racing":
        return None
    if mine.ended:
        reason = "you have had your one attempt at this deal" if mine.race else "you have been withdrawn"
        raise Refusal(RefusalCode.ENDED, reason)
    if window.closed or tally.sealed:
        raise Refusal(RefusalCode.OVER, "it is too late to begin: this deal has closed")
    if window.deal is None:
        raise Refusal(RefusalCode.NOT_STARTED, "a winnable deal is still being found: try again in a moment")
    return replace(mine, status="racing", race=race)


def end(mine: Attempt | None, race: Race) -> Attempt | None:
    if mine is None or mine.ended or mine.race != race.id:
        return None
    seat = race.seats[0]
    status = seat.status if seat.ended else "absent"
    return replace(mine, status=status, reached=seat.reached, moved=bool(seat.step), par=race.par)


def decline(window: Window, tally: Tally, mine: Attempt | None) -> Attempt | None:
    """Raises Refusal."""
    if not (mine and mine.unasked) or mine.race:
        raise Refusal(RefusalCode.NOT_ALLOWED, "you can decline only a challenge that you have not taken up")
    return None if mine.ended or window.closed else replace(mine, status="absent")


def race_setup(window: Window, mine: Attempt, others: Iterable[Attempt], date: int) -> race_facts.Setup:
    """Only a friendly challenge has ghosts. Elsewhere, whoever played second would gain by them."""
    plan = window.plan
    haunted = plan.kind == "challenge" and not plan.rated
    earlier = [it for it in others if haunted and it.played and it.status != "forfeit"]
    earlier.sort(key=lambda it: (it.player != plan.opener, it.merit))
    return race_facts.Setup(
        id=mine.race,
        options=replace(plan.options, players=1, public=False, watch="live", bots=(), best_of=1),
        date=date,
        occupants=(
            race_facts.Occupant("" if mine.bot else mine.player, mine.name, mine.bot, person=mine.person),
        ),
        title=plan.title,
        event=plan.event,
        idle_limit=IDLE_LIMIT if plan.rated else 0,
        window=plan.id,
        attempt=mine.player,
        ghosts=tuple(
            race_facts.Ghost(it.name, it.reached, "won" if it.status == "won" else "done")
            for it in earlier[:MOST_GHOSTS]
        ),
    )


def ranked(attempts: Iterable[Attempt]) -> list[tuple[Attempt, int]]:
    """Each attempt and its place at its table, by table and then best first."""
    found: list[tuple[Attempt, int]] = []
    tables: defaultdict[int, list[tuple[int, int, int]]] = defaultdict(list)
    for attempt in sorted(attempts, key=lambda it: (it.table, it.merit, it.name)):
        table = tables[attempt.table]
        found.append((attempt, found[-1][1] if table[-1:] == [attempt.merit] else len(table) + 1))
        table.append(attempt.merit)
    return found


def placing(attempt: Attempt, place: int) -> Placing:
    """For a window that is over, in which whoever has not played is absent."""
    return Placing(
        name=attempt.name,
        place=place,
        home=len(attempt.reached),
        status=attempt.status if attempt.ended else "absent",
        table=attempt.table,
        time=attempt.reached[-1] if attempt.reached else 0,
        bot=attempt.bot,
        rating=attempt.rating[0] if attempt.rating else None,
        rating_change=attempt.rating[1] if attempt.rating else 0,
    )
