import pytest

from thieves_client.terminal.decoder import Decoder, Paste, StalledPaste


def test_an_arrow_that_arrives_in_pieces_is_one_key():
    decoder = Decoder()
    assert [decoder.feed(bytes([byte])) for byte in b"\x1b[1;5C"][-2:] == [[], ["right"]]


PASTE = b"\x1b[200~good Qy\x1b[201~"


@pytest.mark.parametrize("cut", range(1, len(PASTE)))
def test_a_paste_that_stalls_anywhere_is_still_a_paste(cut):
    decoder = Decoder()
    assert decoder.feed(PASTE[:cut]) == []
    decoder.give_up()
    assert decoder.feed(PASTE[cut:] + b"u") == [Paste("good Qy"), "u"]


def test_a_paste_that_never_ends_says_so_and_ctrl_c_gives_the_keyboard_back():
    decoder = Decoder()
    for late in (b"\x1b[200~good", b"Q", b"y"):
        assert decoder.feed(late) == []
        assert [type(it) for it in decoder.give_up()] == [StalledPaste]
    assert decoder.feed(b"\x03") == [Paste("")]
    assert decoder.feed(b"u") == ["u"]
