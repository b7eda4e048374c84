from urllib.parse import quote

import pytest

from tests.unit.protocol.test_invites import INVITES
from thieves_protocol.errors import BadInput
from thieves_protocol.invites import parse_invite
from thieves_protocol.links import invite_link, replay_in, replay_link, site_of

each_invite = pytest.mark.parametrize("invite", INVITES, ids=lambda invite: invite.address.host)


def test_a_site_is_written_as_browsers_write_an_origin():
    assert [site_of(invite.address, lan=True) for invite in INVITES] == [
        "http://127.0.0.1:4040",
        "http://192.168.100.200:65535",
        "https://thieves.example.org",
        "http://[2001:db8::1]:4040",
    ]


def test_a_server_with_only_its_own_key_has_no_links():
    site = site_of(INVITES[1].address)
    assert (site, invite_link(site, INVITES[1]), replay_link(site, "abc")) == ("", "", "")


@each_invite
def test_a_link_is_read_as_its_invite_however_it_was_pasted(invite):
    site = site_of(invite.address, lan=True)
    link = invite_link(site, invite)
    assert link == f"{site}/#{invite}"
    for pasted in (
        link,
        link.upper(),
        invite_link(site, invite, "wall"),
        f"{link[:30]}\r\n  {link[30:]}\n",
        *(
            form.format(link)
            for form in ("{}.", "<{}>", "({})!", "*{}*", "[join]({})", "thieves join {}", "{}/")
        ),
        link.partition("://")[2],
        link.replace("/#", "/?from=chat#"),
        f"{site}/#{quote(str(invite), safe='')}",
        f"https://mail.example/go?url={quote(link, safe='')}&data=05",
    ):
        assert parse_invite(pasted) == invite, pasted


@each_invite
def test_a_link_that_is_cut_off_says_so_without_being_repeated(invite):
    site = site_of(invite.address, lan=True)
    link = invite_link(site, invite)
    for end in range(len(site), len(link)):
        with pytest.raises(BadInput, match="link is mistyped or cut short") as error:
            parse_invite(link[:end])
        assert link[-20:-12] not in str(error.value)


def test_a_replays_link_names_its_race_and_is_no_invite():
    link = replay_link("https://club.example", "0123456789ab")
    assert replay_in(f"<{link}?view=compare>.") == ("https://club.example", "0123456789ab")
    assert replay_in("games/replay/1.json") is None
    with pytest.raises(BadInput, match="to a replay"):
        parse_invite(link)
