import pytest
from msgspec.structs import replace

from tests.unit.client.fake_shell import FakeShell
from thieves_client.screens.menu import Menu
from thieves_client.screens.race.practice import ghost_race
from thieves_client.screens.race.screen import RaceScreen
from thieves_client.screens.windows.calendar import CalendarScreen
from thieves_client.screens.windows.screen import WindowScreen
from thieves_protocol import codec
from thieves_protocol.messages import windows as m
from thieves_protocol.messages.lobby import Lists
from thieves_protocol.messages.race import Options
from thieves_protocol.records import Record, parse_record
from thieves_server.domain.window import words

DAY = 24 * 3600
ME, BO = m.WindowRow(name="Ana", turn="waiting", you=True), m.WindowRow(name="Bo", turn="played")


class Shell(FakeShell):
    """It keeps each request's callback, for a test to answer."""

    def __init__(self, **fields):
        super().__init__()
        self.race, self.answers = self.state.race, []
        view = m.WindowView(
            "w", "challenge", "Bo's challenge", self.race.game, Options(), "open", DAY, [ME, BO]
        )
        self.view = replace(
            view, **{"turn": "waiting", "seats": 2, "commitment": b"hash", "terms": ["Deal 7"]} | fields
        )
        self.view.headline = words.headline(self.view, self.view.rows)
        self.state.take(self.view)
        self.screens = []
        self.push(WindowScreen(self))

    def ask(self, request, kind, then, failed=None):
        self.requests.append(request)
        self.answers.append(then)

    def date(self):
        return 3600

    def connect(self, server):
        self.server = server


def scored(row, place, home, status="done"):
    return replace(row, turn="played", place=place, home=home, status=status, race="r")


def test_only_enter_spends_the_attempt_and_only_once_there_is_a_deal():
    shell = Shell(commitment=b"")
    shell.press("enter")
    assert (shell.requests, "still being found" in shell.text()) == ([], True)
    shell.hear(replace(shell.view, commitment=b"hash"))
    shell.press("space", "r", "down", "y")
    assert (shell.requests, "closes in 23:00:00" in shell.text()) == ([], True)
    shell.press("enter")
    assert shell.requests == [m.Begin("w")]


def test_a_key_meant_for_one_round_does_not_begin_the_next():
    shell = Shell(
        event="e", turn="played", phase="over", scores=True, rows=[scored(ME, 1, 3), scored(BO, 2, 1)]
    )
    shell.hear(replace(shell.view, window="next", turn="waiting", phase="open", scores=False, rows=[ME, BO]))
    assert "The next deal is open" in shell.text()
    shell.press("enter")
    assert shell.requests == []


@pytest.mark.parametrize(
    ("turn", "rows", "headline"),
    [
        ("played", [scored(ME, 1, 9), scored(BO, 2, 3)], "You win, with 9 cards home!"),
        ("played", [scored(BO, 1, 9), scored(ME, 2, 3)], "Bo wins. You came 2nd."),
        ("played", [scored(BO, 1, 0), scored(ME, 1, 0)], "A tie."),
        ("absent", [scored(BO, 1, 9), replace(ME, turn="absent", place=2)], "Bo wins. You did not play."),
        (
            "played",
            [scored(ME, 1, 9), replace(BO, turn="absent", place=2)],
            "Nobody took it. You had 9 cards home.",
        ),
        ("absent", [replace(it, turn="absent", place=1) for it in (ME, BO)], "nobody played"),
        ("played", [replace(scored(BO, 1, 9), table=1), scored(ME, 1, 2), scored(BO, 2, 1)], "You win"),
    ],
)
def test_the_headline_of_a_window_that_is_over(turn, rows, headline):
    assert headline in Shell(turn=turn, rows=rows, phase="over", scores=True).text()


def test_my_game_opens_over_the_window_and_gives_way_when_it_ends():
    shell = Shell()
    attempt = replace(shell.race, window="w", options=Options(players=1), phase="countdown")
    shell.hear(attempt)
    assert isinstance(shell.screens[-1], RaceScreen)
    assert "practice" not in shell.text()
    shell.hear(replace(attempt, phase="over"))
    shell.screens[-1].tick()
    assert [type(screen) for screen in shell.screens] == [WindowScreen]


def test_a_seed_that_breaks_its_promise_is_called_out():
    shell = Shell()
    shell.hear(replace(shell.view, phase="over", seed=bytes(32)))
    assert "NOT the deal" in shell.text()


def test_the_calendar_asks_for_one_month_at_a_time_and_opens_only_days_with_a_race():
    shell, picked = Shell(), []
    shell.push(CalendarScreen(shell, shell.view.game, "2031-04-25", picked.append))
    shell.press("page-up", "page-up", "page-down", "page-down", "up")
    assert shell.requests == [m.GetCalendar("forty-thieves", "2031-04")]
    shell.answers[0](m.Calendar("2031-04", "2031-04-25", [m.CalendarDay(day="2031-04-02", window="a")], 3))
    shell.press("page-down", "enter")
    assert (picked, "no daily race for 2031-04-01" in shell.text()) == ([], True)
    shell.press("right", "enter")
    assert picked == ["2031-04-02"]


@pytest.mark.parametrize(("turn", "first"), [("waiting", "Your turn"), ("played", "Race a bot")])
def test_the_menu_leads_with_my_turn_but_not_with_theirs(turn, first):
    shell = Shell()
    shell.push(Menu(shell))
    listing = m.TurnListing(
        window="w",
        kind="round",
        title="League " * 9,
        game="Lucas",
        phase="open",
        turn=turn,
        closes_at=3 * DAY,
        words=words.in_a_list("open", turn, 3 * DAY),
        wants_me=turn == "waiting",
    )
    shell.screens[-1].hear(Lists(turns=m.Turns([listing])))
    lines = shell.text().splitlines()
    assert first in next(line for line in lines if "▸" in line)
    assert ("closes in 2d 23h" in shell.text()) == (turn == "waiting")
    assert any("Server" in line for line in lines)


def test_a_long_games_ghost_fits_in_a_request_and_keeps_its_times_home():
    moves = ["c1>c2"] * 5000 + ["c1>f"]
    request = ghost_race(Record(game="lucas", number=1, moves=moves, times=[1_234_567] * len(moves)), b"")
    assert len(codec.encode(request)) < codec.MAX_REQUEST_BYTES
    assert parse_record(request.record).times[-1] == 1_234_567


def test_a_deal_that_was_thrown_out_names_no_winner():
    text = Shell(turn="played", rows=[scored(ME, 0, 9)], phase="over", scores=True, void=True).text()
    assert "This deal was thrown out." in text


def test_yesterdays_daily_leads_to_todays():
    shell = Shell(kind="daily", day="2031-04-25", phase="over", turn=None)
    shell.press("t")
    assert (type(shell.requests[-1]), shell.requests[-1].day) == (m.Daily, "")
