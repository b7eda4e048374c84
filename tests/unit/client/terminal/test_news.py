import pytest

from tests.unit.client.fake_shell import FakeShell
from thieves_client.screens.prompts import Confirm
from thieves_client.terminal.news import NewsLine
from thieves_protocol.messages.news import News, NewsItem, SeeNews
from thieves_protocol.messages.windows import FollowWindow

CHALLENGED = NewsItem(item="n", kind="turn", text="Bo has challenged you.", page="window", about="w", until=9)


class Shell(FakeShell):
    def __init__(self):
        super().__init__()
        self.state.take(News([CHALLENGED]))

    def date(self):
        return 0

    def go(self, request):
        self.requests.append(request)


@pytest.mark.parametrize(("key", "then"), [("ctrl-g", [FollowWindow("w")]), ("ctrl-x", [])])
def test_a_key_answers_an_item_once(key, then):
    news = NewsLine(shell := Shell())
    taken = [news.press(it, shell.screens[-1]) for it in ("g", key, key)]
    assert (taken, shell.requests) == ([False, True, False], [SeeNews("n"), *then])


def test_a_question_keeps_its_keys():
    news = NewsLine(shell := Shell())
    assert not news.press("ctrl-g", Confirm(shell.screens[-1], "Sure?", []))
