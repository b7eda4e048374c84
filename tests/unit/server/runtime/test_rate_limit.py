import pytest

from thieves_server.runtime.clock import Clock
from thieves_server.runtime.rate_limit import RateLimit, RateLimits


class Time:
    now = 0.0

    @property
    def clock(self):
        return Clock(lambda: self.now)


@pytest.fixture
def time():
    return Time()


def test_a_bucket_starts_full_and_refills_at_its_rate_up_to_its_burst(time):
    bucket = RateLimit(time.clock, rate=2, burst=10)
    assert bucket.spend(10) == 0
    time.now += 2
    assert bucket.spend() == 3
    time.now += 1000
    assert bucket.spend() == 9


def test_spending_past_the_limit_is_a_debt(time):
    bucket = RateLimit(time.clock, rate=1, burst=2)
    assert bucket.spend(7) == -5
    time.now += 3
    assert bucket.spend(0) == -2


def test_each_has_their_own_bucket_and_asking_or_being_refused_costs_nothing(time):
    limits = RateLimits(time.clock, rate=1, burst=2)
    assert [limits.has("Ana", 2), limits.has("Ana", 2), limits.has("Ana", 3)] == [True, True, False]
    assert [limits.take("Ana") for _ in range(5)] == [True, True, False, False, False]
    assert limits.take("Bob", 2)
    time.now += 1
    assert [limits.take("Ana"), limits.take("Ana")] == [True, False]


def test_a_crowd_of_newcomers_does_not_refill_anyones_bucket(time):
    limits = RateLimits(time.clock, rate=1, burst=2)
    assert limits.take("Ana", 2)
    assert all(limits.take(str(number)) for number in range(1000))
    assert not limits.take("Ana")


def test_buckets_that_are_full_again_are_forgotten(time):
    limits = RateLimits(time.clock, rate=1, burst=2)
    for number in range(1000):
        time.now += 1
        limits.take(str(number))
    assert len(limits._each) < 200
