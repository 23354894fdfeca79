"""Each provider's real library, against the scripted model."""

import asyncio
import json

import pytest
from opentelemetry import trace

from tests.servers.scripted_model import KEY, Refusal, Reply, calls, says, scripted_model
from tests.support.assistant import MODELS, OWN_KEY, conversation, rewrite

pytestmark = pytest.mark.parametrize("provider", MODELS)

TOO_LONG = {
    "anthropic": "prompt is too long: 210000 tokens > 200000 maximum",
    "openai": "Your input exceeds the context window of this model.",
    "gemini": "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).",
    "openrouter": "This endpoint's maximum context length is 32768 tokens, with 3000 of tool input.",
    "compatible": "the request exceeds the available context size, try increasing it",
}
SECRET_VARIABLES = """ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN ANTHROPIC_CUSTOM_HEADERS GEMINI_API_KEY
    GOOGLE_API_KEY OPENAI_API_KEY OPENAI_ADMIN_KEY OPENAI_CUSTOM_HEADERS OPENAI_ORG_ID OPENAI_PROJECT_ID
    OPENROUTER_API_KEY OPENROUTER_APP_URL""".split()  # noqa: SIM905


async def test_it_lists_models_rewrites_and_edits(assistant, tab, model, own, provider):
    assert set((await assistant.list_models(own(provider)))["models"]) == {"scripted", "another"}

    model.will(says("The rain fell."))
    assert (await assistant.run(rewrite(), own(provider)))["text"] == "The rain fell."
    assert [frame["text"] for frame in assistant.all("streamed")] == ["The", " rain", " fell."]
    assert not model.requests[0].tools

    tab.keep_echoing()
    model.will(calls("replace_text", search="Teh", replace="The"), says("Fixed."))
    assert (await assistant.run(conversation("Hello", "Hi", "Fix it"), own(provider)))["text"] == "Fixed."
    assert json.loads(model.requests[-1].results[0])["arguments"]["search"] == "Teh"
    assert all(OWN_KEY in str(headers) and OWN_KEY not in path for path, headers in model.visits)


async def test_each_fault_ends_in_a_clear_failure_and_no_edit(assistant, tab, model, own, provider, settings):
    edit = [("replace_text", {"search": "Teh", "replace": "The"})]
    wrong_key = Refusal(400, "API key not valid.") if provider == "gemini" else Refusal(401, OWN_KEY)
    faults = [
        (wrong_key, "did not accept the key", True),
        (Refusal(402), "credit or quota is used up", True),
        (Refusal(404, "No such model."), f"no model called “{MODELS[provider]}”", True),
        (Refusal(429, headers={"Retry-After": "7"}), "Try again in 7 seconds", False),
        (Refusal(529, "Overloaded"), "overloaded", False),
        (Refusal(400, f"Bad {OWN_KEY}."), "refused the request (“Bad …”)", False),
        (Refusal(400, TOO_LONG[provider]), "more text than the model can take", False),
        (Reply("I will", edit, ending="cut"), "broke off", False),
        (Reply("I will", ending="cut"), "broke off", False),
        (Reply("I will", edit, ending="length"), "length limit", False),
        (Reply("I will", ending="length"), "length limit", False),
        (says(""), "was empty", False),
    ]
    for reply, words, needs_setup in faults:
        for task in (conversation("Fix it"), rewrite()):
            model.will(reply)
            failed = await assistant.run(task, own(provider))
            assert (words in failed["message"], failed["needs_setup"]) == (True, needs_setup), failed
    assert len(model.requests) == 2 * len(faults)

    settings.ASSISTANT_TIMEOUT = 0.3
    model.will(Reply("I will", edit, ending="stall"))
    assert "Try again" in (await assistant.run(conversation("Fix it"), own(provider)))["message"]
    assert not assistant.all("step")

    settings.ASSISTANT_TIMEOUT, model.listing = 60, wrong_key
    assert "did not accept the key" in (await assistant.list_models(own(provider)))["message"]


async def test_stop_hangs_up_on_the_model(assistant, model, own, provider):
    model.will(says("One", ending="stall"), says("Two"))
    stopped = await assistant.start(rewrite(), own(provider))
    await assistant.next("streamed")
    await assistant.send("stop", id=stopped)
    assert await asyncio.to_thread(model.requests[0].hung_up.wait, 30)
    assert (await assistant.run(rewrite(), own(provider)))["text"] == "Two"
    assert [it["type"] for it in assistant.frames if it.get("id") == stopped] == ["started", "streamed"]


async def test_nothing_of_the_servers_environment_is_used(assistant, model, own, provider, monkeypatch):
    with scripted_model() as elsewhere:
        for name in SECRET_VARIABLES:
            monkeypatch.setenv(name, "X-Secret: of-the-server" if "HEADERS" in name else "of-the-server")
        for name in ("OPENAI_BASE_URL", "ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL", "http_proxy"):
            monkeypatch.setenv(name, elsewhere.url)
        monkeypatch.setenv("no_proxy", "")
        model.otherwise = says("Fine.")
        assert (await assistant.run(rewrite(), own(provider)))["text"] == "Fine."
        keyless = await assistant.run(rewrite(), own(provider, key=""))
        assert not elsewhere.visits
    assert keyless["type"] == ("done" if provider == "compatible" else "failed")
    assert "of-the-server" not in str(model.visits)
    assert KEY not in str(model.visits)


async def test_a_redirect_is_not_followed(assistant, model, own, provider):
    with scripted_model() as elsewhere:
        model.otherwise = model.listing = Refusal(307, headers={"Location": f"{elsewhere.url}/v1/models"})
        assert "redirects" in (await assistant.run(rewrite(), own(provider)))["message"]
        assert "redirects" in (await assistant.list_models(own(provider)))["message"]
        assert not elsewhere.visits


async def test_the_operator_can_choose_it_and_its_errors_tell_nothing(
    open_assistant, site, writer, model, provider, settings
):
    settings.ASSISTANT_PROVIDER, settings.ASSISTANT_URL = provider, model.address(provider)
    settings.ASSISTANT_MODEL = MODELS[provider]
    assistant = await open_assistant(site, writer)
    model.will(says("Fine."))
    assert (await assistant.run(rewrite()))["text"] == "Fine."
    assert KEY in str(model.visits[0])
    for status in (307, 400, 401, 403, 404, 429, 500):
        model.will(Refusal(status, f"{KEY} at {model.url}, for Acme"))
        assert (await assistant.run(rewrite()))["type"] == "failed"
    assert not [word for word in (KEY, "127.0.0.1", "Acme") if word in str(assistant.all("failed"))]


async def test_no_trace_is_made_where_the_process_collects_them(assistant, model, own, provider, monkeypatch):
    from pydantic_ai import Agent

    spans = []

    class Tracer(trace.NoOpTracer):
        def start_span(self, name, *arguments, **options):
            spans.append(name)
            return trace.INVALID_SPAN

    class Tracers(trace.TracerProvider):
        def get_tracer(self, *arguments, **options):
            return Tracer()

    monkeypatch.setattr(trace, "_TRACER_PROVIDER", Tracers())
    monkeypatch.setattr(Agent, "_instrument_default", True)
    model.will(says("Fine."))
    assert (await assistant.run(rewrite(), own(provider)))["text"] == "Fine."
    assert not spans
