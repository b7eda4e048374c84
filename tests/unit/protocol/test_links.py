from urllib.parse import quote

import pytest

from tests.unit.protocol.test_invites import INVITES
from thieves_protocol.errors import BadInput
from thieves_protocol.invites import parse_invite
from thieves_protocol.links import EVENT_PAGES, RACE_PAGES, id_in, invite_link, place_in, site_of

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
    assert (site, invite_link(site, INVITES[1])) == ("", "")


@each_invite
def test_a_link_is_read_as_its_invite_however_it_was_pasted(invite):
    site = site_of(invite.address, lan=True)
    link = invite_link(site, invite)
    assert link == f"{site}/#{invite}"
    for pasted in (
        link,
        link.upper(),
        invite_link(site, invite) + "?view=wall",
        f"{link[:30]}\r\n  {link[30:]}\n",
        *(
            form.format(link)
            for form in ("{}.", "<{}>", "({})!", "*{}*", "[join]({})", "thieves join {}", "{}/")
        ),
        link.partition("://")[2],
        link.replace("#", "%23"),
        link.replace("#", "#/watch/"),
        f"{invite}?utm_source=chat",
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
    link = "https://club.example/#/replay/0123456789ab"
    assert id_in(f"<{link}?view=compare>.", RACE_PAGES) == ("https://club.example", "0123456789ab")
    assert id_in("games/replay/1.json", RACE_PAGES) is None
    with pytest.raises(BadInput, match="to a replay"):
        parse_invite(link)


@pytest.mark.parametrize("site", ["https://club.example", "http://192.168.1.9:4040", "http://[::1]:4040"])
@pytest.mark.parametrize("page", ["replay", "race", "watch", "window", "round"])
def test_a_link_to_a_race_survives_what_an_invite_survives(site, page):
    link = f"{site}/#/{page}/0123456789ab"
    forms = ("{}.", "“{}”?", "*{}*", "_{}_", "[see]({})", "{}/", "{}&fbclid=1", "{}?utm_source=a.b", "{}。")
    for pasted in (
        *(form.format(link) for form in forms),
        link.upper(),
        f"{link[:30]}\r\n  {link[30:]}\n",
        link.replace("#", "%23"),
        link.replace("/#", ""),
        link.replace("/#", "#"),
        link.replace("/#", "/?from=chat#"),
        f"https://mail.example/go?url={quote(link, safe='')}&data=05",
    ):
        assert (id_in(pasted, RACE_PAGES), id_in(pasted, EVENT_PAGES)) == ((site, "0123456789ab"), None), (
            pasted
        )


def test_what_is_no_link_to_an_id_is_not_taken_for_one():
    for text in (
        "games/replay/0123456789ab",
        "https://club.example/#/replay/0123456789abc",
        "https://club.example/#/watch/0123456789ab.example/0123456789",
        "https://club.example/#/profile/0123456789ab",
    ):
        assert id_in(text, RACE_PAGES) is None


def test_an_invite_link_that_has_lost_its_mark_is_read_and_a_pages_link_is_called_one():
    assert parse_invite(f"https://thieves.example.org/{INVITES[2]}.") == INVITES[2]
    for route in ("/daily", "/event/0123456789ab", "/watch/0123456789ab"):
        with pytest.raises(BadInput, match="to a page"):
            parse_invite(f"https://club.example/#{route}")


def test_a_replays_link_keeps_its_place_however_it_was_pasted():
    link = "https://club.example/#/replay/0123456789ab?player=L%C3%A9na+%26+Co.&with=Hana&review=1&move=23"
    wrapped = f"https://mail.example/go?url={quote(link, safe='')}&data=05"
    for pasted in (link, f"<{link}>.", f"{link}&fbclid=1", f"{link[:60]}\n {link[60:]}", wrapped):
        assert id_in(pasted, RACE_PAGES) == ("https://club.example", "0123456789ab")
        assert place_in(pasted) == ("Léna & Co.", "Hana", 23, True), pasted
    assert place_in("https://club.example/#/replay/0123456789ab?move=-x") == ("", "", 0, False)
