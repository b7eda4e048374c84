import pytest

from tests.unit.protocol.fuzz import damaged, survivors
from thieves_protocol.address import Address
from thieves_protocol.errors import BadInput
from thieves_protocol.invites import RACE_ID, Invite, make_id, parse_invite

CODE, PIN = bytes(range(8)), bytes(range(100, 112))
INVITES = [
    Invite(Address("127.0.0.1", 4040, "plain"), CODE),
    Invite(Address("192.168.100.200", 65535, "pinned", PIN), CODE),
    Invite(Address("thieves.example.org", 443, "certified"), CODE),
    Invite(Address("2001:db8::1", 4040, "pinned", PIN), CODE),
]


@pytest.mark.parametrize("invite", INVITES, ids=lambda invite: invite.address.host)
def test_an_invite_fits_a_line_and_survives_being_pasted(invite):
    word = str(invite)
    assert len(f"thieves join {word}") <= 80
    for pasted in (
        word,
        word.upper(),
        f" {word[:20]}\r\n  {word[20:]}\n",
        f"“{word}”.",
        f"<https://{word}>",
        f"thieves join {word}",
        f"\u200b{word}",
    ):
        assert parse_invite(pasted) == invite


def test_letters_that_look_like_digits_are_read_as_digits():
    host, _, digits = str(INVITES[1]).partition("/")
    assert {"0", "1"} <= set(digits)
    assert parse_invite(f"{host}/{digits.replace('0', 'O').replace('1', 'l')}") == INVITES[1]


@pytest.mark.parametrize("invite", INVITES, ids=lambda invite: invite.address.host)
def test_an_invite_that_is_cut_short_or_mistyped_is_refused_without_being_repeated(invite):
    word = str(invite)
    mistyped = [word[:at] + "z" + word[at + 1 :] for at in range(len(word)) if word[at] != "z"]
    for wrong in [word[:at] for at in range(len(word))] + mistyped:
        with pytest.raises(BadInput, match="paste the whole word") as error:
            parse_invite(wrong)
        assert word[-20:-12] not in str(error.value)


def test_a_huge_paste_is_refused():
    with pytest.raises(BadInput):
        parse_invite("1" * 5_000_000)


def test_a_damaged_invite_is_read_or_refused():
    for invite in survivors(parse_invite, damaged(list(map(str, INVITES)), 4_000)):
        assert parse_invite(str(invite)) == invite


def test_an_id_depends_only_on_its_source():
    assert make_id(b"a") == make_id(b"a") != make_id(b"b")
    assert RACE_ID.fullmatch(make_id(b"a"))
