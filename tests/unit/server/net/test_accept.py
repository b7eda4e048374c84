"""Which connection goes when too many are not yet websockets."""

from ipaddress import ip_network
from pathlib import Path

from thieves_server.net.accept import SPARE_ARRIVALS, PendingHandshakes
from thieves_server.runtime.config import Config

ONE_ADDRESS = 1 + SPARE_ARRIVALS


class FakeLink:
    def __init__(self, peer, shed):
        self.descriptor = 3
        self.shutdown = lambda how: shed.append(peer)

    def fileno(self):
        return self.descriptor


class Crowd:
    def __init__(self, most, **settings):
        self.shed, self.counted = [], []
        config = Config(data=Path(), max_per_address=1, **settings)
        self.pending = PendingHandshakes(config, most, lambda: self.counted.append(1))

    def arrive(self, host, *ports):
        links = [FakeLink((host, port), self.shed) for port in ports]
        for link, port in zip(links, ports, strict=True):
            self.pending.arrive(link, (host, port))
        return links


def test_an_address_past_its_limit_loses_its_longest_quiet_connection():
    crowd = Crowd(1000)
    crowd.arrive("192.0.2.2", 0)
    crowd.arrive("192.0.2.1", *range(ONE_ADDRESS))
    assert crowd.shed == []
    crowd.pending.renew(("192.0.2.1", 0))
    crowd.arrive("192.0.2.1", 1000, 1001)
    assert (crowd.shed, len(crowd.counted)) == ([("192.0.2.1", 1), ("192.0.2.1", 2)], 2)


def test_a_full_node_sheds_from_the_busiest_address():
    crowd = Crowd(4)
    crowd.arrive("192.0.2.1", 0)
    crowd.arrive("192.0.2.2", 0, 1, 2)
    crowd.arrive("192.0.2.3", 0)
    assert crowd.shed == [("192.0.2.2", 0)]


def test_an_ipv6_network_is_one_address():
    crowd = Crowd(1000)
    for host in range(ONE_ADDRESS + 1):
        crowd.arrive(f"2001:db8::{host + 1:x}", 0)
    assert crowd.shed == [("2001:db8::1", 0)]


def test_a_trusted_proxy_is_held_only_to_the_limit_for_all():
    crowd = Crowd(100, trusted_proxy=(ip_network("10.0.0.0/8"),))
    crowd.arrive("10.0.0.1", *range(101))
    assert crowd.shed == [("10.0.0.1", 0)]


def test_those_who_became_websockets_or_closed_or_came_twice_make_room():
    crowd = Crowd(3)
    _, closed, _, _ = crowd.arrive("192.0.2.1", 0, 1, 2, 2)
    for _ in range(2):
        crowd.pending.leave(("192.0.2.1", 0))
    crowd.arrive("192.0.2.1", 3)
    closed.descriptor = -1
    crowd.pending.sweep()
    crowd.arrive("192.0.2.1", 4)
    assert crowd.shed == []
    crowd.arrive("192.0.2.1", 5)
    assert crowd.shed == [("192.0.2.1", 2)]
