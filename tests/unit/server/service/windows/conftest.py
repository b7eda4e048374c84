import pytest

from thieves_server.domain.deal import Deal
from thieves_server.service.races import deal_pool


@pytest.fixture(autouse=True)
def every_deal_is_winnable(monkeypatch):
    """Proving a deal takes the solver seconds."""
    monkeypatch.setattr(deal_pool, "_try_a_deal", lambda game, seed, **_: Deal(seed=seed, grade="easy"))
