"""`tablacognita listen`: the real command, and its listener on workers that share Redis."""

import asyncio
import os
import pty
import signal
import subprocess
from contextlib import suppress

import httpx2
import pytest

from assistant.listening import client
from assistant.listening.client import Listener, Refused
from assistant.protocol import Offer
from assistant.run import RunFailed
from tests.servers.scripted_model import calls, says
from tests.support.assistant import conversation, rewrite
from tests.support.command import COMMAND
from tests.support.computer import Computer, has_ended, steps
from tests.support.wire import until

OFFER = Offer(id="laptop", kind="agent", name="Mine", recipient="my laptop")
MINE = {"kind": "offered", "id": "listener:laptop"}


@pytest.fixture(autouse=True)
def no_operators_model(no_real_provider, settings):
    settings.ASSISTANT_MODEL = ""


@pytest.fixture
async def listen(monkeypatch):
    monkeypatch.setattr(client, "FIRST_PAUSE_SECONDS", 0.02)
    tasks = []

    def start(url, who, answerer):
        tasks.append(asyncio.create_task(Listener(httpx2.URL(url), who.key, [(OFFER, answerer)]).listen()))
        return tasks[-1]

    yield start
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


async def offered(assistant, count):
    while len(assistant.offers["offers"]) != count:
        await assistant.next("offers")
    return assistant.offers["offers"]


class Stalling:
    """An answerer that says a word, and then waits to be cancelled."""

    def __init__(self):
        self.cancelled = asyncio.Queue()

    async def __call__(self, run):
        run.stream("Well")
        try:
            await asyncio.Future()
        finally:
            self.cancelled.put_nowait(run)

    async def begin(self, assistant):
        run = await assistant.start(conversation("Hello"), MINE)
        await assistant.next("streamed", id=run)
        return run


async def test_it_answers_its_own_accounts_tabs_on_another_worker(
    site, other_site, redis, writer, outsider, assistant, tab, open_assistant, listen
):
    async def answer(run):
        if run.start.task.kind == "rewrite":
            raise RunFailed("Not signed in.", needs_setup=True)
        run.stream("Looking.")
        edit = await run.call("append", {"text": "Quince", "editor_session": "another"})
        beyond = await run.call("delete_document", {"document": "draft.md"})
        return f"{edit.ok} {beyond.ok}"

    listen(other_site.url, writer, answer)
    assert (await offered(assistant, 1))[0]["recipient"] == "my laptop"
    # A later socket has it in its first frame.
    assert (await open_assistant(site, writer)).offers == assistant.offers
    stranger = await open_assistant(other_site, outsider)
    assert not stranger.offers["offers"]
    assert "no longer available" in (await stranger.run(rewrite(), MINE))["message"]

    run = await assistant.start(conversation("Add a fruit"), MINE)
    call = await tab.next("call")
    await tab.reply(call, {})
    assert (await assistant.next("done", id=run))["text"] == "True False"
    assert assistant.all("streamed") == [{"type": "streamed", "id": run, "text": "Looking."}]
    [started] = assistant.all("started")
    assert (call["caller"]["id"], call["caller"]["name"]) == (started["agent_id"], "Mine")
    failed = await assistant.run(rewrite(), MINE)
    assert (failed["message"], failed["needs_setup"]) == ("Not signed in.", True)
    keys = await site.worker.layer.redis_command("KEYS", "*")
    assert all(key.startswith((b"tablacognita.worker.", b"tablacognita.presence.")) for key in keys)


@pytest.mark.slow
async def test_a_run_ends_when_either_side_goes(site, other_site, writer, assistant, open_assistant, listen):
    listener = listen(other_site.url, writer, stalling := Stalling())
    await offered(assistant, 1)

    await assistant.send("stop", id=await stalling.begin(assistant))
    await stalling.cancelled.get()

    await stalling.begin(closing := await open_assistant(site, writer))
    await closing.socket.close()
    await stalling.cancelled.get()

    await stalling.begin(assistant)
    await other_site.uplink.cut()
    assert "was lost" in (await assistant.next("failed"))["message"]
    await stalling.cancelled.get()
    await offered(assistant, 0)
    await other_site.uplink.restore()
    await offered(assistant, 1)

    await stalling.begin(assistant)
    listener.cancel()
    assert "was lost" in (await assistant.next("failed"))["message"]
    await offered(assistant, 0)


async def test_it_reconnects_until_its_key_is_revoked(site, writer, assistant, open_assistant, listen):
    listener = listen(site.url, writer, stalling := Stalling())
    await offered(assistant, 1)
    await stalling.begin(assistant)
    [socket] = [it for it in (await site.account(writer)).other_sockets if hasattr(it, "offers")]
    socket.hang_up(1000)
    await assistant.next("failed")
    await stalling.cancelled.get()

    async def is_back():
        return len((await site.account(writer)).other_sockets) == 2

    await until(is_back)
    await writer.user.keys.all().adelete()
    with pytest.raises(Refused, match="wrong or revoked"):
        await listener
    assert not (await open_assistant(site, writer)).offers["offers"]


@pytest.mark.slow
async def test_the_command_offers_an_agent_and_a_model_and_a_kill_leaves_nothing(
    site, writer, assistant, tab, model, tmp_path
):
    computer = Computer(tmp_path)
    computer.install("opencode")
    computer.install("gemini")
    tab.keep_echoing()
    options = f"--url={site.url}", "--agent=opencode", f"--model-url={model.address()}", "--model=llama3.2"
    process = await asyncio.create_subprocess_exec(
        COMMAND,
        "listen",
        *options,
        env=computer.env | {"TABLACOGNITA_KEY": writer.key, "TABLACOGNITA_ASSISTANT_TIMEOUT": "5"},
        stdin=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )
    try:
        by_name = {it["name"]: {"kind": "offered", "id": it["id"]} for it in await offered(assistant, 2)}
        model.will(calls("append", text="Quince"), says("Added a quince."))
        assert (await assistant.run(conversation("Add quince"), by_name["llama3.2"]))[
            "text"
        ] == "Added a quince."
        assert "Quince" in model.requests[-1].results[0]
        model.will(says("Well", ending="stall"))
        assert "stopped answering" in (await assistant.run(rewrite(), by_name["llama3.2"]))["message"]

        asking = conversation(steps(("ask", {"title": "Quince"})))
        assert "has no terminal" in (await assistant.run(asking, by_name["opencode"]))["message"]

        request = steps(
            ("call", "append", {"text": "Quince"}), ("start_child",), ("say", "Quince"), ("hang",)
        )
        run = await assistant.start(conversation(request), by_name["opencode"])
        await assistant.next("streamed", id=run)
    finally:
        with suppress(ProcessLookupError):
            process.send_signal(signal.SIGKILL)
    assert "was lost" in (await assistant.next("failed"))["message"]
    assert computer.noted("result")[0]["result"]["caller"]["name"] == "opencode"
    assert writer.key not in str(computer.noted("started") + computer.noted("session"))

    async def nothing_is_left():
        [child] = computer.noted("child")
        return has_ended(child["pid"]) and has_ended(child["child"]) and not computer.working_folders()

    await until(nothing_is_left)
    printed = (await process.communicate())[1].decode()
    assert "llama3.2 calls append." in printed
    assert not any(secret in printed.lower() for secret in ("quince", "draft.md", writer.key.lower()))


async def test_only_the_terminal_can_allow_what_an_agent_asks(site, writer, assistant, tmp_path):
    computer, (keyboard, terminal), screen = Computer(tmp_path), pty.openpty(), bytearray()
    computer.install("opencode")
    env = computer.env | {"TABLACOGNITA_KEY": writer.key}
    process = await asyncio.create_subprocess_exec(
        COMMAND, "listen", f"--url={site.url}", env=env, stdin=terminal, stdout=terminal
    )

    async def shows(text):
        while text.encode() not in screen:
            screen.extend(await asyncio.to_thread(os.read, keyboard, 4096))

    try:
        opencode = {"kind": "offered", "id": (await offered(assistant, 1))[0]["id"]}
        command = {"kind": "execute", "title": "ls", "rawInput": {"command": "rm a\x1b[2K\rls"}}
        task = conversation(steps(("ask", command), ("say", "Done.")))
        stopped = await assistant.start(task, opencode)
        assert "in the terminal" in (await assistant.next("step", "permission"))["title"]
        await shows("Type 1 or 2 or 3")
        assert rb"command: rm a\x1b[2K\rls" in screen
        await assistant.send("stop", id=stopped)

        await assistant.start(task, opencode)
        await shows("Type 4 or 5 or 6")
        os.write(keyboard, b"2\n6\n")  # The first was meant for the question that has gone.
        await assistant.next("done")
    finally:
        process.terminate()
        await process.wait()
        os.close(terminal)
        os.close(keyboard)
    assert [note["option"] for note in computer.noted("permission")] == [None, "no"]
    assert assistant.all("step")[-1]["title"] == "Refuse: Run a command: ls"


@pytest.mark.parametrize(
    ("options", "key", "message"),
    [
        (["--url=http://write.invalid"], "key", "must be an https:// address"),
        ([], "", "Put a key"),
        ([], "key", "None of these agents is on PATH"),
        (["--model=llama3.2"], "key", "needs both"),
    ],
)
async def test_the_command_says_what_is_missing(options, key, message, tmp_path, site):
    env = Computer(tmp_path).env | {"TABLACOGNITA_KEY": key}
    process = await asyncio.create_subprocess_exec(
        COMMAND, "listen", f"--url={site.url}", *options, env=env, stderr=subprocess.PIPE
    )
    printed = (await process.communicate())[1].decode()
    assert (process.returncode, printed[:7]) == (1, "Error: ")
    assert message in printed
