from thieves_client.files.attempts import SeenDeals
from thieves_client.model.deal_check import DealCheck


def check(*seen, promises=()):
    it = DealCheck(None)
    it.seen, it.promises = set(seen), set(promises)
    return it


def test_cards_seen_outlast_the_program_and_a_write_that_was_cut_short(tmp_path):
    SeenDeals(tmp_path).merge("../w", check((1, 12), promises=[bytes(32)]))
    (file,) = (tmp_path / "attempts").iterdir()
    file.write_bytes(file.read_bytes() + b"\n\xff\ncard 2 1")
    SeenDeals(tmp_path).merge("../w", check((3, 4)))
    later, other = check(), check()
    SeenDeals(tmp_path).merge("../w", later)
    SeenDeals(tmp_path).merge("another", other)
    assert (later.seen, later.promises, other.seen) == ({(1, 12), (3, 4)}, {bytes(32)}, set())


def test_a_folder_that_cannot_be_written_costs_only_the_memory_of_it(tmp_path):
    (tmp_path / "attempts").touch()
    SeenDeals(tmp_path).merge("w", now := check((1, 2)))
    SeenDeals(tmp_path).merge("w", later := check())
    assert (now.seen, later.seen) == ({(1, 2)}, set())
