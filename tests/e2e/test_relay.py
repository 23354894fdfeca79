"""The relay under plain `runserver`, between real tabs and real clients."""

import asyncio
import queue

import pytest
from mcp.types import ResourceUpdatedNotification

from relay.protocol.limits import MAX_PAYLOAD_BYTES
from tests.support.agent import Agent
from tests.support.server import Server
from tests.support.tab import Tab, sign_in
from tests.support.wire import WireAgent

MARKER = "quillwort"


def test_two_users_and_two_tabs_each_get_their_own_calls(server, new_tab, new_profile, agent):
    stranger, page = server.add_account(), new_profile().new_page()
    sign_in(page, server.url, stranger)
    theirs, first, second = Tab(page).wait_connected(), new_tab(), new_tab()
    names = [tab.open("# Start\n") for tab in (theirs, first, second)]

    sessions = agent.refusal("append", text="Lost")["sessions"]
    assert sorted(session["document_name"] for session in sessions) == sorted(names[1:])
    assert agent.refusal("read_document", editor_session=names[0])["code"] == "SESSION_NOT_FOUND"
    agent.call("append", text="Second", editor_session=names[2])
    with Agent(server.url, stranger.key) as intruder:
        target = sessions[0]["editor_session_id"]
        assert (
            intruder.refusal("append", text="Intruder", editor_session=target)["code"] == "SESSION_NOT_FOUND"
        )
        intruder.call("append", text="Theirs")
    second.until(lambda: "Second" in second.shown() and "Theirs" in theirs.shown())
    assert [tab.shown().split()[2:] for tab in (theirs, first, second)] == [["Theirs"], [], ["Second"]]


def test_two_agents_on_one_key_and_two_windows_of_one_client_keep_their_own_locks(tab, new_agent):
    tab.open("# Plan\n\nText\n")
    holder, window = new_agent("drafter", mode="legacy"), new_agent("drafter", mode="legacy")
    for each in (holder, window):
        each.call("get_structure")
    holder.call("request_edit_lock", section="Plan")
    for other in (window, new_agent("checker")):
        assert other.refusal("replace_text", search="Text", replace="Mine")["code"] == "SECTION_LOCKED"
    holder.call("replace_text", search="Text", replace="Held")
    assert holder.call("get_capabilities")["agent_id"] == window.call("get_capabilities")["agent_id"]


def test_a_call_of_two_mebibytes_goes_both_ways(tab, agent):
    tab.open("# Big\n")
    line = "é" * 499 + "\n"
    text = line * ((MAX_PAYLOAD_BYTES - 1000) // 1000)
    agent.call("append", text=text)
    assert agent.text() == f"# Big\n\n{text}"
    assert agent.refusal("append", text=text + line * 2)["code"] == "PAYLOAD_TOO_LARGE"
    agent.call("append", text=line * 2)
    assert agent.refusal("read_document", max_lines=10**6)["code"] == "PAYLOAD_TOO_LARGE"
    assert agent.text(max_lines=1).strip() == "# Big"


@pytest.mark.slow
def test_three_hundred_calls_at_once_are_each_applied_once(server, account, tab, agent):
    tab.open("# Lines\n")
    agent.call("get_structure")

    async def flood():
        wire = WireAgent(server.url, account.key, "drafter")
        return await asyncio.gather(*(wire.code("append", text=str(number)) for number in range(300)))

    assert agent.portal.call(flood) == ["OK"] * 300
    assert sorted(map(int, agent.text().split()[2:])) == list(range(300))


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_the_sdk_client_hears_of_the_writers_changes(tab, new_agent, mode):
    heard = queue.SimpleQueue()

    async def note(message):
        if isinstance(message, ResourceUpdatedNotification):
            heard.put(message.params.meta["tablacognita/event"]["event"])

    async def listen():
        async with agent.client.listen(resource_subscriptions=["tablacognita://events"]) as events:
            async for _ in events:
                pass

    tab.open("# Plan\n\nText\n")
    agent = new_agent("drafter", mode=mode, message_handler=note)
    listening = agent.portal.start_task_soon(listen if mode == "auto" else asyncio.Event().wait)
    tab.go_to_end_of(1)
    tab.until(lambda: tab.type("s") or not heard.empty())
    listening.cancel()
    assert heard.get() in agent.call("get_capabilities")["notification_events"]


@pytest.mark.slow
def test_a_restart_loses_nothing_and_the_server_keeps_no_text(tmp_path, new_profile):
    with Server(tmp_path, {"TABLACOGNITA_LOG_LEVEL": "DEBUG"}) as server:
        account, page = server.add_account(pro=False), new_profile().new_page()
        sign_in(page, server.url, account)
        tab = Tab(page).wait_connected()
        tab.open(f"# {MARKER}\n\nThe {MARKER} grows in shallow water.\n", f"{MARKER}.md")
        tab.go_to_end_of(3)
        tab.press("Shift+Home")
        with Agent(server.url, account.key, mode="legacy") as agent:
            assert MARKER in agent.call("get_cursor_context")["selection"]
            [before] = agent.call("list_sessions")["sessions"]
            agent.refusal("replace_text", search=f"The {MARKER} grows in deep water", replace=MARKER)
            tab.press("Control+j")
            tab.type(f"Where does {MARKER} grow?")
            tab.press("Enter")
            request = agent.call("poll_context", wait_seconds=50)["events"][-1]["data"]
            assert MARKER in request["selected_text"]
            assert MARKER in request["instruction"]
            agent.call("add_comment", reply_to=request["comment_id"], text=f"The {MARKER} likes mud.")
            agent.call("add_comment", quote=f"{MARKER}  grows", text=f"Is {MARKER} a fern?")
            assert len(agent.call("list_comments")["threads"]) == 2
            quote = f"The {MARKER} grows in shalolw water"
            loose = agent.call(
                "replace_text", search=quote, replace=f"The {MARKER} grows in mud", note=MARKER
            )
            assert loose["fuzzy_applied"]
            agent.call("request_edit_lock", section=MARKER, ttl=120)
            agent.refusal("get_section", section=f"{MARKER}s")
            agent.refusal("append", **{MARKER: MARKER})

            server.stop()
            tab.go_to_end_of(3)
            tab.type(" Offline.")
            server.start()
            tab.until(lambda: agent.call("list_sessions")["count"])

            [after] = agent.call("list_sessions")["sessions"]
            assert after["editor_session_id"] == before["editor_session_id"]
            assert after["document_name"] == f"{MARKER}.md"
            assert agent.text() == f"# {MARKER}\n\nThe {MARKER} grows in mud. Offline.\n"
            assert agent.call("release_lock", section="all")["released"]
    assert b"code=SECTION_NOT_FOUND" in server.log.read_bytes()
    for path in filter(lambda path: path.is_file(), tmp_path.rglob("*")):
        assert MARKER.encode() not in path.read_bytes(), path
