"""Signing a device out ends every way back that it had made for itself."""

import asyncio

import pytest
from msgspec.structs import replace

from tests.support.cluster import simulated
from thieves_protocol.errors import Refusal
from thieves_protocol.messages.devices import LinkDevice, ListDevices, SignOutDevice
from thieves_protocol.messages.session import MoveIdentity, Peek
from thieves_server.store import key_of, stored


async def kept_link(device):
    return (await device.ask(LinkDevice(keep=True))).code


async def linked(cluster, device, label, keep=False):
    return await cluster.connect("Ana", code=(await device.ask(LinkDevice(keep))).code, device=label)


async def id_of(device):
    return next(it.device for it in (await device.ask(ListDevices())).devices if it.this)


async def sign_out(asker, device):
    await asker.ask(SignOutDevice(await id_of(device)))
    await asyncio.sleep(2)


@simulated
async def test_a_devices_links_go_with_it_and_the_others_stay(cluster):
    laptop = await cluster.connect("Ana")
    phone = await linked(cluster, laptop, "phone")
    mine = await kept_link(laptop)
    made = [(await phone.ask(it)).code for it in (LinkDevice(keep=True), LinkDevice(), MoveIdentity())]
    await sign_out(laptop, phone)
    for code in made:
        with pytest.raises(Refusal, match="does not know"):
            await cluster.connect("Ana", code=code, device="phone")
    await cluster.connect("Ana", code=mine, device="tablet")


@pytest.mark.parametrize("keep", [True, False])
@simulated
async def test_the_devices_that_it_let_in_go_too_even_through_one_that_has_left(cluster, keep):
    laptop = await cluster.connect("Ana")
    phone, tablet = [await linked(cluster, laptop, label) for label in ("phone", "tablet")]
    second = await linked(cluster, phone, "second", keep)
    third = await linked(cluster, second, "third", keep)
    code = await kept_link(third)
    await sign_out(second, second)
    assert not third.closed
    await sign_out(laptop, phone)
    assert (third.dismissal.code, tablet.closed) == ("signed-out", None)
    assert await laptop.refused(Peek(code)) == "bad-invite"
    assert len((await laptop.ask(ListDevices())).devices) == 2


@simulated
async def test_a_device_that_signs_out_the_one_that_let_it_in_keeps_its_own(cluster):
    laptop = await cluster.connect("Ana")
    phone, browser = [await linked(cluster, laptop, label) for label in ("phone", "browser")]
    tablet, code = await linked(cluster, phone, "tablet"), await kept_link(phone)
    assert (await phone.ask(ListDevices())).devices[0].takes == (await id_of(browser),)
    await sign_out(phone, laptop)
    assert [bool(it.closed) for it in (laptop, browser, phone, tablet)] == [True, True, False, False]
    await phone.ask(Peek(code))


@simulated
async def test_the_only_device_cannot_leave_on_the_strength_of_its_own_link(cluster):
    laptop = await cluster.connect("Ana")
    await kept_link(laptop)
    assert await laptop.refused(SignOutDevice(await id_of(laptop))) == "not-allowed"


@simulated
async def test_a_link_whose_maker_is_not_stored_goes_with_any_device_that_is_older(cluster):
    laptop = await cluster.connect("Ana")
    phone = await linked(cluster, laptop, "phone")
    code = await kept_link(phone)
    tablet = await linked(cluster, laptop, "tablet")
    store, key = cluster.nodes[0].store, key_of.account(stored.player_id("Ana"))
    account = await stored.fetch(store, key, stored.Account)
    keys = tuple(stored.Key(it.digest, it.kind) for it in account.keys)
    await store.commit({}, {key: stored.encode(replace(account, keys=keys))})
    await sign_out(laptop, tablet)
    await laptop.ask(Peek(code))
    await sign_out(laptop, phone)
    assert await laptop.refused(Peek(code)) == "bad-invite"


@pytest.mark.parametrize("private", [False, True])
@simulated
async def test_a_device_that_was_signed_out_while_it_was_closed_is_told_so(cluster, private):
    laptop = await cluster.connect("Ana")
    phone = await linked(cluster, laptop, "phone")
    id = await id_of(phone)
    phone.cut()
    await laptop.ask(SignOutDevice(id))
    await cluster.nodes[0].access.set_private(private)
    with pytest.raises(Refusal, match="has been signed out as Ana"):
        await cluster.connect("Ana", device="phone")
    with pytest.raises(Refusal, match="is private" if private else "is taken"):
        await cluster.connect("Ana", device="a stranger's")


@simulated
async def test_the_list_shows_when_each_device_last_signed_in(cluster):
    laptop = await cluster.connect("Ana")
    await linked(cluster, laptop, "phone")
    await cluster.skip(3_600_000)
    await cluster.connect("Ana", device="phone")
    await asyncio.sleep(1)
    assert [(it.used - it.added) // 3600 for it in (await laptop.ask(ListDevices())).devices] == [0, 1]
