"""The menu."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from thieves_protocol.errors import ThievesError
from thieves_protocol.invites import parse_invite
from thieves_protocol.messages.base import Reply
from thieves_protocol.messages.events import EventListing, Events
from thieves_protocol.messages.lobby import Listing, Lists, People, Queue, Races, Waiting
from thieves_protocol.messages.race import Options, Resume
from thieves_protocol.messages.session import Opens
from thieves_protocol.messages.windows import Turns
from thieves_protocol.text import clean_name, counted, titled

from ..config.settings import check_server
from ..model.event_lists import next_for_me
from .base import Choice, Screen, Shell
from .board.highlights import SUIT_INKS
from .board.large import draw_card
from .canvas import ACCENT, BOLD, FAINT, PLAIN, Area, Canvas, Style
from .events import when
from .events.event_list import EventList, check_in
from .forms import BotForm, ChallengeForm, DailyForm, FriendForm, PracticeForm, QuickForm
from .loading import Loading, after
from .people import PeopleScreen, take_on, waiter_words
from .profile import LeaderboardScreen, ProfileScreen
from .prompts import Question
from .race.practice import daily_deal, practice
from .race.screen import SEAT_ELSEWHERE
from .race_list import RaceList
from .turns import TurnList, take_turn
from .widgets import Picker, draw_frame, left_edge
from .windows.words import turn_about
from .words import SYMBOLS

_WIDTH = 62
_ABOUT = 48  # the cells that an item's description has in the narrowest window
_NAMES_SHOWN = 3
_ABOUT_DAILY = "one secret deal a day, for everyone here"
_NO_LISTS = Lists(mine=Races([]), events=Events([]), turns=Turns([]), people=People())


class Item(NamedTuple):
    key: str
    label: str
    about: str
    screen: Callable[[Shell], Screen]


class Menu(Screen):
    works_offline = True
    lists = ("mine", "events", "turns", "people")

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._mine: list[Listing] = []
        self._turns, self._people = Turns([]), People()
        self._picker = Picker(self._items, self._go)
        self._elsewhere = ""
        self._evening: EventListing | None = None

    def open(self) -> None:
        self.shell.connect(self.shell.menu_server)
        self._elsewhere = self.shell.recall(SEAT_ELSEWHERE)

    def uncover(self) -> None:
        # After a failure, reconnecting at once would clear its reason from the status line.
        if self.shell.state.link != "closed" or self.shell.server != self.shell.menu_server:
            self.open()

    def hear(self, reply: Reply) -> None:
        if not isinstance(reply, Lists):
            return
        # Items come and go with the lists. A cursor that has been moved stays on its item.
        index = self._picker.index
        key = self._items()[index].key
        self._mine, self._turns = reply.mine.races if reply.mine else self._mine, reply.turns or self._turns
        self._people = reply.people or self._people
        if reply.events:
            self._evening = next_for_me(reply.events.events, self.shell.date())
        keys = [item.key for item in self._items()]
        self._picker.go_to(keys.index(key) if index and key in keys else 0)

    def choices(self) -> list[Choice]:
        items = [Choice(item.key, "", partial(self._go, item)) for item in self._items()]
        return [*items, *self._picker.choices("choose"), Choice("q Q", "quit", self.close)]

    def paste(self, text: str) -> None:
        try:
            parse_invite(text)
        except ThievesError as error:
            self.shell.tell(str(error) if text else "")
        else:
            self._accept(text)

    def draw(self, canvas: Canvas) -> None:
        items, x = self._items(), left_edge(canvas, _WIDTH)
        top = max((canvas.height - 24) // 3, 0) + 1
        for index, letter in enumerate("THIEVES"):
            suit = (3, 2, 0, 1)[index % 4]
            card = Area(top, left_edge(canvas, 55) + 8 * index, 5, 7)
            style = Style(SUIT_INKS[suit], "card", bold=True)
            draw_card(canvas, card, SYMBOLS[suit], SYMBOLS[suit], style)
            canvas.put(top + 2, card.x + 3, letter, style)
        # In a low window the items need the motto's rows.
        first = top + 5 + min(max(canvas.height - top - 7 - len(items), 0), 3)
        if first >= top + 7:
            canvas.centre(first - 2, "One deal. Most cards home wins.", FAINT)
        for y, item, here in self._picker.rows(canvas, first, x, _WIDTH, canvas.height - first - 2):
            canvas.put(y, x + 2, item.key, ACCENT)
            canvas.put(y, x + 5, item.label, ACCENT if here else BOLD)
            canvas.put(y, x + 22, item.about, PLAIN if here else FAINT, min(canvas.width - x - 23, 60))
        common = f"{self.shell.name} on " if self.shell.name else ""
        draw_frame(canvas, self, "Thieves", common + (self.shell.server or "this machine"))

    def _items(self) -> list[Item]:
        daily = Options(players=1, deal=daily_deal(self.shell.date()))
        my_turn = any(it.wants_me for it in self._turns.turns)
        return [
            *(self._turn_items() if my_turn else ()),
            *self._resumable(),
            *self._coming(),
            *self._waiting(),
            Item("b", "Race a bot", "at once, at three levels", BotForm),
            Item("f", "Race a friend", "open a race and send its invite", FriendForm),
            Item("c", "Challenge", "friends who will play when they can", ChallengeForm),
            Item("y", "Daily race", self._turns.daily_words or _ABOUT_DAILY, DailyForm),
            *(() if my_turn else self._turn_items()),
            Item("i", "Use an invite", "to race or to watch", self._ask_invite),
            Item("m", "Quick match", "a rated duel, even if nobody else is here", QuickForm),
            Item("o", "Who is here", self._others_online(), PeopleScreen),
            Item("w", "Watch", "the races under way", RaceList),
            Item("e", "Events", "hold a tournament, or return to one", EventList),
            Item("p", "Practice", "any game, no clock, hints and undo", PracticeForm),
            Item(
                "d", "Daily deal", "today's numbered deal, as practice", lambda it: practice(it, daily, True)
            ),
            Item("h", "History", "replays, statistics, ratings and rivals", ProfileScreen),
            Item("l", "Leaderboard", "the best on this server", LeaderboardScreen),
            Item("n", "Name", "what I am called on this server", self._ask_name),
            Item("s", "Server", "play on another", self._ask_server),
        ]

    def _turn_items(self) -> list[Item]:
        turns = self._turns.turns
        if not turns:
            return []
        first, more = turns[0], f" +{len(turns) - 1}" * (len(turns) > 1)
        news = f": {turn_about(first, self.shell.date())}{more}"
        title = (
            first.title if len(first.title + news) <= _ABOUT else f"{first.title[: _ABOUT - len(news) - 1]}…"
        )
        screen = TurnList if more else partial(take_turn, turn=first)
        return [Item("t", "Your turn" if first.wants_me else "Their turn", title + news, screen)]

    def _waiting(self) -> list[Item]:
        """My own wait, or else the longest of the others'."""
        if (mine := self.shell.state.latest(Waiting)) and mine.game:
            back = partial(after, request=Queue(mine.game))
            return [Item("g", "In the queue", f"for {titled(mine.game)}: you will be called", back)]
        others = [it for it in self._people.waiting if it.name != self.shell.name]
        return [Item("g", "Race them", waiter_words(it), take_on(it)) for it in others[:1]]

    def _others_online(self) -> str:
        names = [it for it in self._people.online if it != self.shell.name]
        more = len(names[_NAMES_SHOWN:]) + self._people.more
        return ", ".join(names[:_NAMES_SHOWN]) + f" and {more} more" * bool(more) or "nobody else just now"

    def _resumable(self) -> list[Item]:
        items = []
        if len(self._mine) == 1:
            race = self._mine[0]
            resume = partial(after, request=Resume(race.race))
            items.append(Item("r", "Resume", f"{race.game}: {race.words}", resume))
        elif self._mine:
            about = counted(len(self._mine), "unfinished game")
            items.append(Item("r", "Resume", about, partial(RaceList, mine=True)))
        if self._elsewhere and self.shell.menu_server is None:
            about = f"the race on {self._elsewhere.partition('/')[0]}"
            items.append(Item("R" if items else "r", "Resume", about, self._return_elsewhere))
        return items

    def _coming(self) -> list[Item]:
        if (it := self._evening) is None:
            return []
        label = "My event" if it.checked_in else "Check in"
        about = f"{when.listed_state(it)}: {it.name}" if it.starts_at or it.round else it.name
        return [Item("E", label, about, partial(check_in, event=it))]

    def _go(self, item: Item) -> None:
        self.shell.connect(self.shell.menu_server)
        self.shell.push(item.screen(self.shell))

    def _ask_invite(self, shell: Shell) -> Screen:
        return Question(shell, "Use an invite", "Paste the invite that you were sent.", self._accept)

    def _accept(self, invite: str) -> None:
        parse_invite(invite)
        self.shell.push(_accepting(self.shell, invite))

    def _return_elsewhere(self, shell: Shell) -> Screen:
        # If the seat is still mine, the race notes it again.
        shell.remember(SEAT_ELSEWHERE, "")
        return _accepting(shell, self._elsewhere)

    def _ask_name(self, shell: Shell) -> Screen:
        def answered(text: str) -> None:
            shell.use_name(clean_name(text))
            self.hear(_NO_LISTS)

        question = (
            "What shall we call you here? Each name has its own history, and one you have used stays yours."
        )
        return Question(shell, "Your name", question, answered)

    def _ask_server(self, shell: Shell) -> Screen:
        def answered(text: str) -> None:
            shell.menu_server = check_server(text)
            self.hear(_NO_LISTS)

        question = "Which server? Give its address, such as example.org:4040, or nothing for this machine."
        return Question(shell, "Server", question, answered)


def destination(shell: Shell, opens: Opens | None) -> Screen:
    """Where an accepted invite leads."""
    if opens in ("server", "identity"):
        shell.menu_server = shell.server
        way_back = f" Next time: thieves --server {shell.server}" if shell.server else ""
        shell.tell(f"Welcome, {shell.name}.{way_back}")
        return Menu(shell)
    return shell.race_or_event()


def _accepting(shell: Shell, invite: str) -> Screen:
    return Loading(shell, partial(shell.accept, invite), partial(destination, shell))
