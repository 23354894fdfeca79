"""Standalone runs the writer's own agent, which here is the scripted one."""

import asyncio
import os
import sys
from pathlib import Path

import pytest

from accounts.owner import owner_of
from assistant.agents import agent, turn
from tests.support.assistant import conversation, rewrite
from tests.support.computer import SCRIPTED_AGENT, Computer, has_ended, steps
from tests.support.wire import until

CLAUDE = {"kind": "offered", "id": "agent:claude"}
OTHER = {"kind": "offered", "id": "agent:other"}
EDIT = ("call", "replace_text", {"search": "Teh", "replace": "The"})
OURS = "mcp__tablacognita-page__append"


async def when(condition):
    return await until(lambda: asyncio.sleep(0, condition()))


@pytest.fixture
async def computer(tmp_path, monkeypatch):
    computer = Computer(tmp_path)
    computer.install("claude-agent-acp")
    for name in [name for name in os.environ if not name.startswith("PYTEST_")]:
        monkeypatch.delenv(name)
    for name, value in (computer.env | {"TABLACOGNITA_ASSISTANT_KEY": "not-for-agents"}).items():
        monkeypatch.setenv(name, value)
    yield computer
    for running in list(agent._agents.values()):
        running._end()
    await when(lambda: not agent._tasks)


@pytest.fixture
def key(settings):
    settings.STANDALONE, settings.ASSISTANT_MODEL = True, ""
    return owner_of(settings.DATA_DIR).key


@pytest.fixture
async def tab(site, key):
    return await site.tab(key=key)


@pytest.fixture
async def assistant(computer, open_assistant, site, key, tab):
    return await open_assistant(site, tab=tab, key=key)


async def test_only_standalone_offers_what_is_installed_and_offering_starts_nothing(
    computer, open_assistant, site, writer, settings, request
):
    computer.install("gemini")
    settings.ASSISTANT_AGENT = "/nowhere/goose acp"
    hosted = await open_assistant(site, writer)
    assert [offer["id"] for offer in hosted.offers["offers"]] == ["operator"]
    assert "no longer available" in (await hosted.run(rewrite(), CLAUDE))["message"]

    own = await open_assistant(site, key=request.getfixturevalue("key"))
    await own.send("warm")
    assert [offer["name"] for offer in own.offers["offers"]] == ["Claude", "Gemini CLI", "goose"]
    assert "no longer available" in (await own.run(rewrite(), {"kind": "offered", "id": "gemini"}))["message"]
    assert not computer.working_folders()

    missing = await own.run(rewrite(), OTHER)
    assert missing["message"].startswith("goose could not be started")
    assert missing["needs_setup"]
    assert not computer.working_folders()


async def test_it_edits_in_the_runs_tab_under_one_name_and_gets_nothing_else(
    assistant, site, tab, computer, key
):
    tab.keep_echoing()
    await site.tab(key=key, name="other.md", echo=True)
    request = steps(("say", "Looking"), ("say", " now."), EDIT, ("read_file",), ("say", "Fixed."))
    done = await assistant.run(conversation(request), CLAUDE, style_notes="No commas.")

    assert done["text"] == "Looking now.\n\nFixed."
    assert [frame["text"] for frame in assistant.all("streamed")] == ["Looking", " now.", "\n\nFixed."]
    shown = [(step["title"], step["status"]) for step in assistant.all("step")]
    assert shown == [("Changing “Teh”", "running"), ("Changing “Teh”", "done")]
    [started], call = assistant.all("started"), computer.noted("result")[0]["result"]
    assert (call["caller"]["name"], call["caller"]["id"]) == ("Claude", started["agent_id"])
    assert (started["name"], call["tab"], call["arguments"]["document"]) == ("Claude", "draft.md", "draft.md")
    assert "No commas." in computer.noted("prompt")[0]["text"]

    [process], [session] = computer.noted("started"), computer.noted("session")
    assert not any([process["capabilities"]["terminal"], *process["capabilities"]["fs"].values()])
    assert computer.noted("refused")
    assert computer.noted("mode")[0]["mode"] == "default"
    assert computer.working_folders() == [Path(process["folder"])] == [Path(session["folder"])]
    assert not [*computer.working_folders()[0].iterdir()]
    assert "not-for-agents" not in str(process)
    assert key not in str([process, session])


async def test_an_agent_without_http_gets_the_tools_over_stdio(
    computer, open_assistant, site, key, tab, settings
):
    computer.install("mine", sys.executable, SCRIPTED_AGENT)
    settings.ASSISTANT_AGENT = "mine --stdio-only"
    tab.keep_echoing()
    assistant = await open_assistant(site, tab=tab, key=key)
    assert (await assistant.run(conversation(steps(EDIT)), OTHER))["text"] == "I have edited the text."
    [server] = computer.noted("session")[0]["servers"]
    assert server["env"][0]["value"] not in str(server["args"])


async def test_only_our_tools_need_no_permission(assistant, computer):
    codex = {"kind": "execute", "title": "append", "_meta": {"is_mcp_tool_call": True}}
    ours = [
        ("ask", {"name": OURS}),
        ("ask", {"_meta": {"gemini-cli": {"mcp": {"server_name": "tablacognita-page"}}}}),
        ("report", codex | {"rawInput": {"server": "tablacognita-page"}}),
        ("ask", {"toolCallId": "own"}),
    ]
    others = [
        {"title": OURS},
        {"title": OURS, "name": "Bash", "kind": "execute", "rawInput": {"command": "rm notes.md"}},
        {"title": "Changing “Teh”", "rawInput": {"server": "tablacognita-page", "name": OURS}},
        codex | {"rawInput": {"server": "mail", "arguments": {"server": "tablacognita-page"}}},
    ]
    own_step = [("report", {"title": "ls", "kind": "execute"}), ("report", {"status": "completed"})]
    request = steps(*ours, *(("ask", call) for call in others), *own_step, ("say", "Done."))
    run = await assistant.start(conversation(request), CLAUDE)
    for option in ("no", "once", "no", "always"):
        question = await assistant.next("permission")
        await assistant.send("permit", id=run, question=question["question"], option=option)
    await assistant.next("done")

    chosen = [note["option"] for note in computer.noted("permission")]
    assert chosen == ["once", "once", "once", "no", "once", "no", "always"]
    _, command, lookalike, _ = assistant.all("permission")
    assert (command["title"], command["detail"]) == (f"Run a command: {OURS}", "command: rm notes.md")
    assert [option["allows"] for option in command["options"]] == [True, True, False]
    assert lookalike["title"] == "Use one of its own tools: Changing “Teh”"
    shown = [(step["title"], step["status"]) for step in assistant.all("step")]
    assert shown == [("Run a command: ls", "running"), ("Run a command: ls", "done")]

    run = await assistant.start(conversation(steps(("ask", {"title": "ls"}), ("end", "cancelled"))), CLAUDE)
    await assistant.send(
        "permit", id=run, question=(await assistant.next("permission"))["question"], option="no"
    )
    assert "What should I do instead?" in (await assistant.next("done", "failed"))["text"]


async def test_a_session_is_kept_only_while_it_matches_the_conversation(assistant, computer, monkeypatch):
    first, second, third = (steps(("say", f"Reply {number}.")) for number in "123")
    await assistant.run(conversation(first), CLAUDE)
    await assistant.run(conversation(first, "Reply 1.", second), CLAUDE)
    await assistant.run(conversation(f"About rain: {second}", "Reply 2.", third), CLAUDE, document="b.md")
    monkeypatch.setattr(agent, "IDLE_SECONDS", 0)
    await assistant.run(conversation(first, "Another's reply.", second), CLAUDE)
    began, followed, moved, rebuilt = computer.noted("prompt")
    assert began["session"] == followed["session"] == moved["session"] != rebuilt["session"]
    assert followed["text"] == f"The writer asks:\n\n{second}"
    assert "“b.md”" in moved["text"]
    assert "Another's reply." in rebuilt["text"]

    await when(lambda: has_ended(began["pid"]) and not computer.working_folders())
    await assistant.run(conversation(first, "Another's reply.", second, "Reply 2.", third), CLAUDE)
    assert "Another's reply." in computer.noted("prompt")[-1]["text"]


async def test_a_quick_action_gets_no_tools_and_its_reply_is_unwrapped(assistant, computer):
    replies = (
        ("say", "Let me think."),
        ("report", {"title": "Plan"}),
        ("say", "Here is the passage:\n\n“The rain fell.”"),
    )
    done = await assistant.run(rewrite("Teh rain fell.\n", steps(*replies)), CLAUDE)
    assert done["text"] == "The rain fell.\n"
    assert computer.noted("session")[0]["servers"] == []
    await when(lambda: computer.noted("closed"))


async def test_after_stop_nothing_reaches_the_tab(assistant, tab, computer, monkeypatch):
    request = steps(EDIT, ("wait_for_cancel",), EDIT, ("ask", {"name": OURS}))
    run = await assistant.start(conversation(request), CLAUDE)
    call = await tab.next("call")
    await assistant.send("stop", id=run)
    assert (await tab.next("cancel"))["id"] == call["id"]
    tab.keep_echoing()
    await when(lambda: computer.noted("closed"))
    assert ["error" in note["result"] for note in computer.noted("result")] == [True, True]
    assert computer.noted("permission")[0]["option"] is None

    # One that works on is ended, with whatever it started.
    monkeypatch.setattr(agent, "CANCEL_SECONDS", 0.1)
    run = await assistant.start(conversation(steps(("start_child",), ("say", "Busy"), ("hang",))), CLAUDE)
    await assistant.next("streamed")
    await assistant.send("stop", id=run)
    [child] = computer.noted("child")
    await when(lambda: has_ended(child["pid"]) and has_ended(child["child"]))
    assert len(computer.noted("started")) == 1


async def test_a_session_that_opens_after_stop_is_closed(assistant, computer):
    (hold := computer.home / "hold-sessions").touch()
    run = await assistant.start(conversation("Go"), CLAUDE)
    await when(lambda: computer.noted("session"))
    await assistant.send("stop", id=run)
    await when(lambda: not agent._agents["claude"]._runs)
    hold.unlink()
    await when(lambda: computer.noted("closed"))
    assert not computer.noted("prompt")


async def test_every_fault_ends_in_a_clear_failure(assistant, tab, computer, monkeypatch, caplog):
    async def failure(*listed):
        return (await assistant.run(conversation(steps(*listed)), CLAUDE))["message"]

    tab.keep_echoing()
    assert (
        await failure(("fail", -32003, "Usage limit reached."))
        == "Claude failed (“Usage limit reached”). Try again."
    )
    assert "without a reply" in await failure(("print", "Loading…"), ("print", "[1, 2]"))
    assert "length limit" in await failure(("say", "Half"), ("end", "max_tokens"))
    with monkeypatch.context() as patch:
        patch.setattr(turn, "MAX_CALLS", 2)
        assert "too many steps" in await failure(EDIT, EDIT, EDIT, ("wait_for_cancel",))
        patch.setattr(turn, "SILENCE_SECONDS", 0.05)
        assert "silent" in await failure(("wait_for_cancel",))
    crash = await failure(EDIT, ("crash", "Out of memory in “Rain”"))
    assert crash.startswith("Claude quit before it had finished (“Out of memory in “Rain””).")
    assert crash.endswith("for you to keep or revert.")
    assert "not signed in. Run “claude”" in await failure(("fail", -32000, "Authentication required"))
    assert "Rain" not in caplog.text

    computer.install(
        "claude-agent-acp", "/bin/sh", "-c", """read a; echo '{"jsonrpc":"2.0","id":0,"result":7}'; read b"""
    )
    assert "does not answer in the Agent Client Protocol" in await failure()
    monkeypatch.setattr(agent, "START_SECONDS", 0.2)
    computer.install("claude-agent-acp", "/bin/sh", "-c", "echo 'Welcome! Press a key'; exec /bin/sleep 600")
    assert "did not answer" in await failure()
    await when(lambda: not computer.working_folders())
