import pytest

from tests.unit.protocol.fuzz import damaged, is_plain, survivors
from thieves_protocol.errors import BadInput
from thieves_protocol.text import MAX_CHAT, MAX_NAME, clean_chat, clean_name, loose_key, name_key, plain

NAMES = ["Ada Lovelace", "Zoë", "李雷", "می\u200cخواهم", "👩\u200d🚀"]


@pytest.mark.parametrize("name", NAMES)
def test_a_name_in_any_script_is_kept(name):
    assert clean_name(f" {name}\n") == name


def test_nothing_that_steers_a_terminal_is_kept():
    assert plain("a\x1b[2J\x9b\u202eb\r\nc\u2028d\0") == "a[2Jb c d"


def test_names_that_look_the_same_are_the_same():
    assert len(set(map(name_key, ["Zoë", "ZOE\u0308", "ｚｏë", "Z\u200doë\ufe0f"]))) == 1
    assert name_key("Zoë") != name_key("Zoe")


@pytest.mark.parametrize("name", ["", " ", "\u200d", "\u3164", "\x1b"])
def test_a_name_that_shows_nothing_is_refused(name):
    with pytest.raises(BadInput, match="cannot be empty"):
        clean_name(name)


@pytest.mark.parametrize(("clean", "limit"), [(clean_name, MAX_NAME), (clean_chat, MAX_CHAT)])
def test_text_may_be_as_long_as_its_limit_and_no_longer(clean, limit):
    assert clean("x" * limit) == "x" * limit
    for length in (limit + 1, 5_000_000):
        with pytest.raises(BadInput, match=f"at most {limit}"):
            clean("x" * length)


def test_a_damaged_name_is_made_plain_or_refused():
    assert all(map(is_plain, survivors(clean_name, damaged(NAMES, 4_000))))


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        ("Cleo Díaz", "cleo diaz", True),
        ("Søren O’Neil-Łoś", "Soren ONeil Los", True),
        ("Ana 1", "Ana 2", False),
        ("🙂", "🙃", False),
    ],
)
def test_spellings_of_one_name_are_alike(one, other, alike):
    assert (loose_key(one) == loose_key(other)) == alike
