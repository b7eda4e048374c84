from thieves_client.terminal.decoder import Decoder


def test_an_arrow_that_arrives_in_pieces_is_one_key():
    decoder = Decoder()
    assert [decoder.feed(bytes([byte])) for byte in b"\x1b[1;5C"][-2:] == [[], ["right"]]
