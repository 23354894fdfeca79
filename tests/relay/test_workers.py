"""Several workers on real Redis: what each hears, and what happens when one is cut off."""

import asyncio

import pytest
from redis.asyncio import Redis

from accounts.models import Key
from relay.layer import redis as redis_layer
from relay.protocol.frames import CLOSE_SESSION_TAKEN, CLOSE_SIGN_IN_CHANGED
from relay.sockets.consumer import EXTENSION_ORIGIN
from relay.workers import account, presence
from relay.workers.changes import account_group
from tests.support.wire import until

from .test_last_read import NOVEL, TAXES, told

pytestmark = pytest.mark.slow


@pytest.fixture
async def keys(redis):
    async with Redis.from_url(redis.url) as client:
        yield client


async def cut_off(site):
    async def has_noticed():
        return not site.worker.layer.is_connected

    await site.uplink.cut()
    await until(has_noticed)


async def kill(site, keys):
    """To the others a dead worker is one whose key expires. This spares the wait."""
    await site.uplink.cut()
    assert 0 < await keys.ttl(site.worker.layer.address) <= redis_layer.EXPIRY_SECONDS
    await cut_off(site)
    await keys.pexpire(site.worker.layer.address, 1)


@pytest.fixture
def no_renewals(new_site, monkeypatch):
    """Leaves a worker with no traffic of its own."""
    monkeypatch.setattr(redis_layer, "RENEW_SECONDS", 1000)
    monkeypatch.setattr(redis_layer, "EXPIRY_SECONDS", 1000)


async def test_a_workers_traffic_does_not_grow_with_other_workers_tabs(
    no_renewals, site, other_site, writer, new_writer, settings
):
    await site.tab(writer, echo=True)
    agent = await site.agent(writer)
    await agent.until_code("OK")
    await site.settle()
    before, busy_before = site.uplink.bytes_carried, other_site.uplink.bytes_carried

    settings.RATE_LIMIT = 1000
    for number in range(5):
        stranger = await new_writer(f"stranger{number}")
        tabs = [await other_site.tab(stranger, echo=True) for _ in range(4)]
        theirs = await other_site.agent(stranger)
        await theirs.listen()
        assert await theirs.code("get_structure", editor_session=tabs[0].session_id) == "OK"
        await tabs[1].socket.close()
        await stranger.user.keys.all().adelete()
    # Nor does a call to a tab of its own go through Redis.
    assert await agent.code("get_structure") == "OK"

    assert other_site.uplink.bytes_carried - busy_before > 10_000
    assert site.uplink.bytes_carried == before
    assert list(site.worker.accounts) == [str(writer.user.pk)]


async def test_a_worker_leaves_an_account_that_it_no_longer_serves(site, writer, redis, keys, monkeypatch):
    tab, agent = await site.tab(writer, echo=True), await site.agent(writer)
    await agent.until_code("OK")

    async def groups():
        return await keys.pubsub_channels(f"*{writer.user.pk}*")

    async def has_left():
        return not (await groups() or site.worker.layer._channels)

    assert len(await groups()) == 2  # The groups of the account and of its tab.
    await tab.socket.close()
    monkeypatch.setattr(account, "IDLE_SECONDS", 0)
    await until(has_left)
    # Nobody hears of this, so the key must not still be remembered.
    await Key.objects.all().adelete()
    assert (await agent.post("tools/list")).status_code == 401


async def test_presence_expires_unless_it_is_renewed(site, writer, redis, keys):
    await site.tab(writer)
    [key] = await keys.keys(f"*{writer.user.pk}*")
    assert 0 < await keys.ttl(key) <= presence.EXPIRY_SECONDS
    await keys.delete(key)
    (await site.account(writer)).presence.renew_at -= presence.EXPIRY_SECONDS / 2
    await until(lambda: keys.exists(key))


async def test_a_new_worker_finds_tabs_that_are_already_open(site, new_site, writer, redis):
    await site.tab(writer, echo=True)
    assert await (await (await new_site()).agent(writer)).code("get_structure") == "OK"


async def test_a_dead_workers_tabs_are_gone_until_it_is_back(site, other_site, writer, keys):
    tab, agent = await site.tab(writer), await other_site.agent(writer)
    waiting = agent.begin("poll_context", wait_seconds=50)
    call = await tab.next("call")
    await kill(site, keys)
    assert (await waiting)["error"]["code"] == "CONNECTION_LOST"
    assert await agent.code("get_structure") == "NO_EDITOR_CONNECTED"
    assert (await tab.next("cancel"))["id"] == call["id"]
    await site.uplink.restore()
    tab.keep_echoing()
    await agent.until_code("OK")


async def test_a_dead_workers_calls_are_cancelled_in_the_tab(site, other_site, writer, keys):
    tab = await site.tab(writer)
    waiting = (await other_site.agent(writer)).begin("write_document", content="new")
    call = await tab.next("call")
    await kill(other_site, keys)
    assert (await tab.next("cancel"))["id"] == call["id"]
    assert (await waiting)["error"]["code"] == "CONNECTION_LOST"


async def test_without_redis_only_a_workers_own_tabs_are_served(site, other_site, writer, outsider):
    await other_site.tab(outsider, echo=True)
    tab, agent = await site.tab(writer), await site.agent(writer)
    waiting = agent.begin("append", text="a")
    call = await tab.next("call")
    await cut_off(site)
    await tab.reply(call, {})
    assert await waiting == {}
    await site.tab(writer, echo=True, session_id="opened meanwhile")
    assert await agent.code("get_structure", editor_session="opened meanwhile") == "OK"
    assert await (await site.agent(outsider)).code("get_structure") == "RELAY_UNAVAILABLE"


async def test_a_brief_loss_is_noticed_and_repaired(site, other_site, writer):
    tab, agent = await site.tab(writer), await other_site.agent(writer)
    waiting = agent.begin("append", text="a")
    call = await tab.next("call")
    await cut_off(site)
    await tab.reply(call, {})
    await tab.socket.close()
    await site.tab(writer, echo=True, name="opened meanwhile")
    await site.uplink.restore()
    assert (await waiting)["error"]["code"] == "CONNECTION_LOST"
    await agent.until_code("OK")
    assert (await agent.call("get_structure"))["tab"] == "opened meanwhile"


async def test_a_subscription_that_redis_drops_ends_the_calls_that_needed_it(site, other_site, writer, keys):
    tab, agent = await site.tab(writer), await other_site.agent(writer)
    waiting = agent.begin("poll_context", wait_seconds=50)
    await tab.next("call")
    await keys.client_kill_filter(_type="pubsub")
    assert (await asyncio.wait_for(waiting, 30))["error"]["code"] == "CONNECTION_LOST"
    tab.keep_echoing()
    await agent.until_code("OK")


async def test_of_two_sockets_that_missed_each_other_the_newer_stays(site, other_site, writer):
    older = await site.tab(writer)
    await cut_off(other_site)
    await other_site.tab(writer, echo=True, name="newer", session_id=older.session_id)
    await other_site.uplink.restore()
    assert await older.close_code() == CLOSE_SESSION_TAKEN
    assert (await (await site.agent(writer)).call("get_structure"))["tab"] == "newer"


@pytest.mark.parametrize("cut", ["sender", "receiver"])
async def test_a_revocation_made_during_an_outage_takes_effect_after_it(site, other_site, writer, cut):
    """Changes are announced by the worker that started last, which here does not serve the account."""
    stream = await (await site.agent(writer)).listen()
    lonely = other_site if cut == "sender" else site
    await cut_off(lonely)
    await Key.objects.all().adelete()
    await other_site.worker.layer.redis_command("PING")
    await lonely.uplink.restore()
    async with asyncio.timeout(30):
        assert [event async for event in stream] == []


async def test_a_read_made_during_an_outage_reaches_the_other_worker(site, other_site, writer):
    tab, here, there = await site.tab(writer), await site.agent(writer), await other_site.agent(writer)
    await told(tab, there, NOVEL)
    await cut_off(site)
    await told(tab, here, TAXES)
    await site.uplink.restore()
    tab.keep_echoing()

    async def knows():
        return (await there.call("get_structure")).get("last_read") == TAXES

    await until(knows)


async def test_a_revocation_while_a_socket_joins_closes_it(site, writer, redis, monkeypatch):
    layer = site.worker.layer
    send = layer.group_send_elsewhere

    async def revoke_first(*arguments):
        monkeypatch.setattr(layer, "group_send_elsewhere", send)
        await Key.objects.all().adelete()
        await (await site.account(writer))._upkeep
        await send(*arguments)

    await site.account(writer)
    monkeypatch.setattr(layer, "group_send_elsewhere", revoke_first)
    extension = await site.tab(origin=EXTENSION_ORIGIN, kind="extension", key=writer.key)
    assert await extension.close_code() == CLOSE_SIGN_IN_CHANGED


async def test_a_worker_that_fails_to_read_presence_still_hears_revocations(site, other_site, writer, keys):
    """Changes are announced by the worker that started last."""
    key = f"tablacognita.presence.{account_group(writer.user.pk)}"
    await keys.hset(key, other_site.worker.layer.address, "not JSON")
    with pytest.raises(ValueError, match="char 0"):
        await site.account(writer)
    await keys.delete(key)
    stream = await (await site.agent(writer)).listen()
    await Key.objects.all().adelete()
    async with asyncio.timeout(30):
        assert [event async for event in stream] == []


async def test_a_bad_message_costs_no_other(site, other_site, writer, keys):
    stream, address = await (await site.agent(writer)).listen(), site.worker.layer.address
    layer, group = other_site.worker.layer, account_group(writer.user.pk)
    await keys.publish(address, b"\xc1 is not msgpack")
    for message in ({}, {"type": "calls.spent"}, {"type": "of.a.later.release"}):
        await layer.group_send(group, message)
    await Key.objects.all().adelete()
    async with asyncio.timeout(30):
        assert [event async for event in stream] == []
    assert site.worker.layer.address == address
