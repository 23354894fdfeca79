import asyncio
import json
import time

import pytest

from relay.calls import long_wait
from relay.mcp import exchange
from tests.support.agent import connect, outcome
from tests.support.wire import until

HOUR = 3600


@pytest.fixture(autouse=True)
def quick_clocks(monkeypatch):
    monkeypatch.setattr(exchange, "KEEPALIVE_SECONDS", 0.01)
    monkeypatch.setattr(long_wait, "LOOK_FOR_TAB_EVERY_SECONDS", 0.01)
    monkeypatch.setattr(long_wait, "KEEP_SLOT_EVERY_SECONDS", 0.01)


async def test_a_client_that_takes_no_progress_is_answered_before_it_gives_up(site, writer):
    await site.tab(writer, echo=True)
    call = await (await site.agent(writer)).call("poll_context", wait_seconds=HOUR)
    assert call["arguments"]["wait_seconds"] == 50


@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_one_that_does_waits_long_with_its_slot_and_through_a_reload(site, writer, mode):
    tab, heard = await site.tab(writer), asyncio.Queue()

    async def hear(progress, *_):
        await heard.put(progress)

    async with connect(site.url, writer.key, mode=mode) as client:
        waiting = asyncio.create_task(
            client.call_tool("poll_context", {"wait_seconds": HOUR}, progress_callback=hear)
        )
        call, began = await tab.next("call"), time.time()
        assert call["arguments"]["wait_seconds"] == HOUR
        assert call["deadline"] / 1000 > began + HOUR
        assert await heard.get() < await heard.get()
        account = await site.account(writer)
        [request] = [each for each in account.requests if each.hears_progress]
        assert request.timeout.when() > asyncio.get_running_loop().time() + HOUR

        async def is_still_active():
            await account.slots.refresh()
            return account.slots.held[request.agent.id].active_at > began

        await until(is_still_active)
        await tab.socket.close()
        tab = await site.tab(writer)
        await tab.reply(await tab.next("call"), {"events": ["asked"]})
        assert outcome(await waiting) == {"events": ["asked"]}


async def test_it_ends_when_its_tab_has_closed_and_the_writer_works_in_another(site, writer, monkeypatch):
    monkeypatch.setattr(long_wait, "RELOAD_SECONDS", 0.1)
    closing, other = await site.tab(writer), await site.tab(writer, echo=True)

    async def hear(*_):
        pass

    async with connect(site.url, writer.key) as client, asyncio.timeout(20):
        arguments = {"wait_seconds": HOUR, "editor_session": closing.session_id}
        waiting = asyncio.create_task(client.call_tool("poll_context", arguments, progress_callback=hear))
        await closing.next("call")
        await closing.socket.close()
        error = json.loads((await waiting).content[0].text)["error"]
    assert error["code"] == "SESSION_NOT_FOUND"
    assert other.session_id in str(error)
