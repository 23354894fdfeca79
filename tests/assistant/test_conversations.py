import asyncio
import json

import pytest

from relay.models import Slot
from tests.servers.scripted_model import Refusal, Reply, calls, says
from tests.support.assistant import conversation, passage, rewrite


async def answer(tab, body, **fields):
    call = await tab.next("call")
    await tab.reply(call, body, **fields)
    return call


async def test_steps_show_in_plain_words_and_the_model_gets_the_results(assistant, tab, model):
    model.will(
        Reply("Looking.", [("get_structure", {})]),
        calls("replace_section", section="sec_121", content="Wet."),
        calls("get_section", section="Snow"),
        says("Rewritten."),
    )
    task = conversation("Hello", "Hi", "Rewrite it", passage=passage("Dry.", before="# The rain\n"))
    run = await assistant.start(task, style_notes="No adverbs.")
    outline = {"sections": [{"id": "sec_121", "heading": "The rain"}]}
    await answer(tab, outline | {"pending_requests": 1, "style_notes": "No adverbs."})
    await answer(tab, {"content_hash": "1"})
    await answer(tab, {"error": {"code": "SECTION_NOT_FOUND", "message": "No."}}, ok=False)
    assert (await assistant.next("done", id=run))["text"] == "Looking.\n\nRewritten."
    assert "".join(it["text"] for it in assistant.all("streamed")) == "Looking.\n\nRewritten."
    assert [(it["title"], it["status"], it["edits"]) for it in assistant.all("step")] == [
        ("Reading the outline of the document", "running", False),
        ("Reading the outline of the document", "done", False),
        ("Rewriting The rain", "running", True),
        ("Rewriting The rain", "done", True),
        ("Reading Snow", "running", False),
        ("Reading Snow", "failed", False),
    ]
    first = model.requests[0]
    assert [it["role"] for it in first.body["messages"]] == ["system", "user", "assistant", "user"]
    assert all(words in first.text for words in ("No adverbs.", "<passage>Dry.</passage>", "draft.md"))
    assert not [word for word in ("poll_context", "_lock", "editor_session") if word in first.text]
    assert len(first.text) < 14_000
    assert json.loads(model.requests[-1].results[0]) == outline


async def test_calls_stay_with_the_runs_tab_and_document(assistant, site, writer, tab, model):
    other = await site.tab(writer, echo=True, name="other.md")
    tab.keep_echoing()
    asked = [
        ("append", {"text": "A", "editor_session": other.session_id}),
        ("append", {"text": "B", "document": ""}),
        ("append", {"text": "C", "document": "notes.md"}),
        ("get_section", {"section": "sec_121"}),
        ("list_documents", {}),
    ]
    model.will(Reply(calls=asked), says("Done."))
    await assistant.run(conversation("Go"))
    results = list(map(json.loads, model.requests[-1].results))
    assert {it["tab"] for it in results} == {"draft.md"}
    documents = [it["arguments"]["document"] for it in results]
    assert documents == ["draft.md", "draft.md", "notes.md", "draft.md", None]


async def test_it_takes_no_slot_and_is_the_same_agent_each_time(
    open_assistant, site, other_site, free_writer, model
):
    tab, client = await site.tab(free_writer), await site.agent(free_writer)
    asking = asyncio.create_task(client.code("get_structure"))
    await answer(tab, {})
    assert await asking == "OK"
    callers = []
    for worker in (site, other_site):
        assistant = await open_assistant(worker, free_writer, tab)
        model.will(calls("read_document"), says("Read."))
        await assistant.start(conversation("Read"))
        callers.append(call := await answer(tab, {"content": "Rain"}, read="doc_0123456789"))
        await assistant.next("done")
        assert assistant.all("started")[0]["agent_id"] == call["caller"]["id"]
    assert callers[0]["caller"] == callers[1]["caller"]
    assert [call["last_read"] for call in callers] == [None, "doc_0123456789"]
    assert [slot.name async for slot in Slot.objects.all()] == ["drafter"]


async def test_a_change_to_the_account_leaves_a_call_under_way(assistant, site, writer, tab, model):
    model.will(calls("append", text="A"), says("Done."))
    await assistant.start(conversation("Go"))
    call = await tab.next("call")
    (account := await site.account(writer)).invalidate()
    await account._upkeep
    await tab.reply(call, {})
    await assistant.next("done")
    assert model.requests[-1].results == ["{}"]


async def test_stop_cancels_the_call_under_way(assistant, tab, model):
    model.will(Reply(calls=[("append", {"text": "A"}), ("append", {"text": "B"})]), says("Next."))
    stopped = await assistant.start(conversation("Go"))
    call = await tab.next("call")
    await assistant.send("stop", id=stopped)
    assert (await tab.next("cancel"))["id"] == call["id"]
    assert (await assistant.run(rewrite()))["text"] == "Next."
    assert len(assistant.all("step")) == 1


async def test_a_faulty_call_is_not_run_and_the_model_is_told(assistant, model):
    faulty = [("append", '{"text": "Half an ed'), ("append", "[]"), ("write_document", {"content": ""})]
    model.will(Reply(calls=faulty), says("Sorry."))
    assert (await assistant.run(conversation("Go")))["text"] == "Sorry."
    assert [json.loads(it)["error"]["code"] for it in model.requests[-1].results] == ["INVALID_REQUEST"] * 3
    assert not assistant.all("step")


async def test_a_runaway_is_stopped(assistant, tab, model, monkeypatch):
    model.otherwise = calls("read_document")
    run = await assistant.start(conversation("Go"))
    for _ in range(3):
        await answer(tab, {"content": "Rain"})
    assert "kept repeating" in (await assistant.next("failed", id=run))["message"]

    tab.keep_echoing()
    model.otherwise = lambda request: calls("append", text=str(len(request.results)))
    message = (await assistant.run(conversation("Go")))["message"]
    assert "too many steps" in message
    assert "edits that it had finished" in message
    assert len(model.requests) == 3 + 25

    model.otherwise = Reply(calls=[("append", {"text": str(number)}) for number in range(101)])
    assert (await assistant.run(conversation("Go")))["message"].endswith("Ask for less at a time.")

    model.otherwise = says(("rain" * 250 + " ") * 30, ending="stall")
    assert "without an end" in (await assistant.run(rewrite()))["message"]


@pytest.mark.slow
async def test_a_run_that_takes_too_long_says_that_its_edits_stay(assistant, tab, model, monkeypatch):
    monkeypatch.setattr("assistant.llm.session.MAX_RUN_SECONDS", 4)
    tab.keep_echoing()
    model.will(calls("append", text="A"), says("Well", ending="stall"))
    message = (await assistant.run(conversation("Go")))["message"]
    assert message.startswith("The model was stopped after")
    assert message.endswith("for you to keep or revert.")


async def test_a_pause_or_a_lost_tab_ends_the_run(assistant, tab, model):
    model.otherwise = calls("append", text="A")
    await assistant.start(conversation("Go"))
    await answer(tab, {"error": {"code": "AGENTS_PAUSED", "message": "Wait."}}, ok=False)
    assert "paused" in (await assistant.next("failed"))["message"]
    tab.keep_echoing()
    assert (
        "lost its connection" in (await assistant.run(conversation("Go"), editor_session="gone"))["message"]
    )
    assert len(model.requests) == 2


async def test_a_model_without_tools_answers_and_says_that_it_cannot_edit(assistant, tab, model):
    refusals = [
        Refusal(400, "library/gemma:2b does not support tools"),
        Refusal(404, "No endpoints found that support tool use."),
        Refusal(500, "tools param requires --jinja flag"),
    ]
    for refusal in refusals:
        model.will(refusal, says("It is short."))
        done = await assistant.run(conversation("Is it long?", passage=passage("Rain fell.")))
        assert done["text"].startswith("It is short.\n\n")
        assert "can't edit" in done["text"]
        assert "Rain fell." in model.requests[-1].text
        assert not model.requests[-1].tools

    model.will(refusals[0], says("It is about snow."))
    await assistant.start(conversation("What is it about?"))
    await answer(tab, {"content": "Snow fell."})
    await assistant.next("done")
    assert "Snow fell." in model.requests[-1].text


async def test_turns_alternate_and_begin_with_the_writer(assistant, model):
    model.will(says("Yes."))
    said = [(False, "A comment."), (True, "Why?"), (False, " "), (True, "Well?")]
    await assistant.run(conversation(turns=[{"from_writer": who, "text": text} for who, text in said]))
    _system, request = model.requests[0].body["messages"]
    assert all(text in request["content"] for text in ("A comment.", "Why?", "Well?"))


async def test_thinking_is_left_out_unless_it_is_the_writers_text(assistant, model):
    model.will(says("<think> Hm. </think> Fine."), says("Models write <think> and </think> tags."))
    assert (await assistant.run(conversation("Well?")))["text"] == "Fine."
    done = await assistant.run(rewrite("Models wirte <think> and </think> tags."))
    assert done["text"] == "Models write <think> and </think> tags."
