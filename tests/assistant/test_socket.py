import asyncio
import functools
import socket
import threading
from datetime import date

import pytest
from asgiref.sync import sync_to_async
from websockets.exceptions import InvalidStatus

from assistant import llm, offers
from assistant.choice import Choice
from assistant.consumer import CLOSE_BAD_FRAME, MAX_FRAME_CHARACTERS, MAX_RUNS
from assistant.models import DailyUse
from assistant.protocol import Offer, PermissionOption
from relay.protocol.frames import CLOSE_SIGN_IN_CHANGED, CLOSE_SIGNED_OUT
from relay.sockets.consumer import EXTENSION_ORIGIN
from tests.servers.scripted_model import Refusal, calls, says, scripted_model
from tests.support.assistant import conversation, rewrite


async def test_only_the_signed_in_page_gets_in(open_assistant, site, writer, outsider, model):
    for origin in ("http://127.0.0.1:1", EXTENSION_ORIGIN):
        with pytest.raises(InvalidStatus):
            await open_assistant(site, writer, origin=origin)
    for who, hello in [
        (None, {}),
        (None, {"key": writer.key}),
        (writer, {"account_id": str(outsider.user.pk)}),
    ]:
        stranger = await open_assistant(site, who, welcome=False, **hello)
        await stranger.start(rewrite())
        assert await stranger.close_code() == CLOSE_SIGNED_OUT
    assert not model.visits


async def test_a_run_may_follow_hello_at_once(open_assistant, site, writer, model):
    model.will(says("Fine."))
    assistant = await open_assistant(site, writer, welcome=False)
    assert (await assistant.run(rewrite()))["text"] == "Fine."


async def test_it_reaches_no_tab_of_another_account(open_assistant, site, outsider, tab, model):
    tab.keep_echoing()
    model.will(calls("read_document"))
    assistant = await open_assistant(site, outsider, tab)
    assert "lost its connection" in (await assistant.run(conversation("Read")))["message"]


@pytest.mark.parametrize("ending", ["signed out", "closed"])
async def test_runs_end_with_the_socket(open_assistant, site, other_site, writer, model, ending):
    assistant = await open_assistant(site, writer)
    model.will(says("One", ending="stall"))
    await assistant.start(rewrite())
    await assistant.next("streamed")
    if ending == "closed":
        assistant.socket.transport.abort()
    else:
        await sync_to_async(writer.browser.post)("/accounts/logout/")
        assert await assistant.close_code() == CLOSE_SIGN_IN_CHANGED
    assert await asyncio.to_thread(model.requests[0].hung_up.wait, 30)
    assert not (await site.account(writer)).other_sockets


async def test_an_account_has_only_so_many_runs_at_once(
    assistant, open_assistant, site, writer, outsider, model
):
    model.will(*[says("One", ending="stall")] * MAX_RUNS)
    model.otherwise = says("Fine.")
    for _ in range(MAX_RUNS):
        await assistant.next("streamed", id=(last := await assistant.start(rewrite())))
    assert "under way" in (await (await open_assistant(site, writer)).run(rewrite()))["message"]
    assert (await (await open_assistant(site, outsider)).run(rewrite()))["type"] == "done"
    await assistant.send("stop", id=last)
    assert (await assistant.run(rewrite()))["type"] == "done"


async def test_a_faulty_frame_fails_its_run_or_else_closes_the_socket(assistant, model, own):
    assert "too much text" in (await assistant.run(rewrite("a" * MAX_FRAME_CHARACTERS)))["message"]
    assert "turns too_short" in (await assistant.run(conversation()))["message"]
    assert (
        "no longer available" in (await assistant.run(rewrite(), {"kind": "offered", "id": "x"}))["message"]
    )
    for fields, words in [({"model": " "}, "No model"), ({"key": "a\nb"}, "key"), ({"url": None}, "address")]:
        failed = await assistant.run(rewrite(), own(**fields))
        assert (words in failed["message"], failed["needs_setup"]) == (True, True)
    await assistant.socket.send("{")
    assert await assistant.close_code() == CLOSE_BAD_FRAME
    assert not model.visits


async def test_a_hosted_server_calls_only_listed_hosts(open_assistant, site, writer, model, own, settings):
    assistant = await open_assistant(site, writer)
    assert assistant.offers["hosts"] == [model.host]
    with scripted_model() as other:
        other.otherwise = says("Fine.")
        disguised = [f"http://{model.host}@{other.host}/v1", f"http://{other.host}\\@{model.host}/v1"]
        for url in (other.address(), f"{other.url}#{model.host}", *disguised):
            assert (await assistant.run(rewrite(), own(url=url)))["needs_setup"]
            assert (await assistant.list_models(own(url=url)))["needs_setup"]
        assert not other.visits

        settings.ASSISTANT_HOSTS = [other.host]
        assert (await open_assistant(site, writer)).offers["providers"] == ["compatible"]
        assert "may not call" in (await assistant.run(rewrite(), own("openai")))["message"]
        assert (await assistant.run(rewrite(), own(url=f"{other.address()}/chat/completions")))[
            "type"
        ] == "done"
    assert not model.visits


async def test_a_model_that_is_down_or_silent(assistant, model, own, settings):
    with socket.socket() as unready:
        unready.bind(("127.0.0.1", 0))
        settings.ASSISTANT_HOSTS = [host := f"127.0.0.1:{unready.getsockname()[1]}"]
        assert "can't be reached" in (await assistant.run(rewrite(), own(url=f"http://{host}/v1")))["message"]
        unready.listen()
        settings.ASSISTANT_TIMEOUT = 0.1
        assert (
            "not answer in time" in (await assistant.run(rewrite(), own(url=f"http://{host}/v1")))["message"]
        )


async def test_the_socket_is_served_while_the_libraries_load(assistant, model, monkeypatch):
    began, may_end = threading.Event(), threading.Event()
    monkeypatch.setattr(llm, "_load", lambda provider: (began.set(), may_end.wait(30)))
    monkeypatch.setattr(llm, "warm", functools.cache(llm.warm.__wrapped__))
    await assistant.send("warm")
    assert await asyncio.to_thread(began.wait, 30)
    await assistant.next("started", id=(stopped := await assistant.start(rewrite())))
    await assistant.next("started", id=(run := await assistant.start(rewrite())))
    await assistant.send("stop", id=stopped)
    await assistant.run(conversation())
    assert not model.visits
    model.will(says("Fine."))
    may_end.set()
    await assistant.next("done", id=run)


async def test_warming_counts_towards_the_rate_limit(open_assistant, site, writer, settings, monkeypatch):
    gathered = []

    async def choices(worker, account_id):
        gathered.append(account_id)
        return []

    monkeypatch.setattr(offers, "SOURCES", [choices])
    settings.RATE_LIMIT = 0.001
    assistant = await open_assistant(site, writer)
    for _ in range(50):
        await assistant.send("warm")
    assert "too many requests" in (await assistant.run(rewrite()))["message"]
    assert len(gathered) <= 2


async def test_the_allowance_holds_across_workers(
    open_assistant, site, other_site, writer, model, own, settings
):
    settings.ASSISTANT_ALLOWANCE = 3
    here, there = await open_assistant(site, writer), await open_assistant(other_site, writer)
    [offer] = here.offers["offers"]
    assert (offer["name"], offer["requests_left"]) == ("scripted", 3)
    model.will(Refusal(429))
    model.otherwise = says("Fine.")
    assert "limiting" in (await here.run(rewrite()))["message"]  # A refusal costs nothing.
    for assistant in (here, there, here, there):
        await assistant.start(rewrite())
    ends = [await assistant.next("done", "failed") for assistant in (here, there, here, there)]
    assert sorted(end["type"] for end in ends) == ["done", "done", "done", "failed"]
    assert "today's 3 requests" in (await there.run(rewrite()))["message"]
    assert len(model.requests) == 4
    for assistant in (here, there):
        while assistant.offers["offers"][0]["requests_left"]:
            await assistant.next("offers")
    assert (await here.run(rewrite(), own()))["type"] == "done"

    await DailyUse.objects.aupdate(day=date(2020, 1, 1))
    await here.send("warm")
    assert (await here.next("offers"))["offers"][0]["requests_left"] == 3


async def test_one_run_can_cost_the_operator_only_so_much(assistant, tab, model, own):
    tab.keep_echoing()
    task = conversation("a" * 400_000)
    model.otherwise = lambda request: calls("read_document") if len(request.results) < 2 else says("Fine.")
    assert "than one request may use" in (await assistant.run(task))["message"]
    assert len(model.requests) == 2
    assert (await assistant.run(task, own()))["type"] == "done"


async def test_an_answerer_can_ask_the_writer(open_assistant, site, writer, monkeypatch):
    async def asking(run):
        return await run.ask("Run ls?", None, [PermissionOption(id="no", label="No", allows=False)])

    async def choices(worker, account_id):
        return [Choice(Offer(id="asking", kind="agent", name="Asking", recipient="Nobody"), asking)]

    monkeypatch.setattr(offers, "SOURCES", [choices])
    assistant = await open_assistant(site, writer)
    run = await assistant.start(conversation("Go"), {"kind": "offered", "id": "asking"})
    question = (await assistant.next("permission"))["question"]
    for option in ("not offered", "no", "no"):
        await assistant.send("permit", id=run, question=question, option=option)
    assert (await assistant.next("done"))["text"] == "no"
