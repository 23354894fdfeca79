"""The assistant in servers that are processes of their own."""

import re

import httpx2
import pytest

from tests.e2e.test_proxy import nginx
from tests.servers.scripted_model import KEY, Refusal, Reply, calls, says
from tests.support.assistant import (
    MODELS,
    OWN_KEY,
    WireAssistant,
    conversation,
    cookie_of,
    own_model,
    rewrite,
)
from tests.support.command import command_server
from tests.support.ports import reserved_port
from tests.support.rerouted import rerouted_server
from tests.support.server import Server
from tests.support.services import Postgres, Redis
from tests.support.wire import WireTab

LIBRARY = re.compile(r"\| +(pydantic_ai|openai|anthropic|google\.genai)$", re.MULTILINE)
MARKER = "heron" + "-at-dusk"


def test_a_server_without_a_model_serves_the_page_without_the_assistants_code(tmp_path):
    with Server(tmp_path, {"TABLACOGNITA_STANDALONE": "1", "PYTHONPROFILEIMPORTTIME": "1"}) as server:
        assert httpx2.get(server.link(), follow_redirects=True, trust_env=False).is_success
    assert "assistant.asgi" in server.log.read_text()
    assert "assistant.protocol" not in server.log.read_text()


async def test_on_daphne_no_library_is_loaded_until_it_is_needed(tmp_path, model):
    env = model.variables | {"TABLACOGNITA_STANDALONE": "1", "PYTHONPROFILEIMPORTTIME": "1"}
    with Server(tmp_path, env | {"TABLACOGNITA_ASSISTANT_HOSTS": "none"}) as server:
        assert await (await WireAssistant.open(server.url, key="wrong", welcome=False)).close_code() == 4401
        tab = await WireTab.open(server.url, key=server.key)
        tab.keep_echoing()
        assistant = await WireAssistant.open(server.url, None, tab.session_id, key=server.key)
        assert assistant.offers["offers"][0]["requests_left"] is None
        assert assistant.offers["hosts"] is None
        assert not LIBRARY.findall(server.log.read_text())

        model.will(calls("read_document"), says("Read."), says("Fine."))
        assert (await assistant.run(conversation("Read")))["text"] == "Read."
        assert (await assistant.run(rewrite(), own_model(model)))["text"] == "Fine."
        assert set(LIBRARY.findall(server.log.read_text())) == {"pydantic_ai", "openai"}
    assert "Traceback" not in server.log.read_text()


@pytest.mark.slow
async def test_behind_nginx_on_two_workers_no_text_or_key_comes_to_rest(tmp_path, model, monkeypatch):
    port, home = reserved_port(), tmp_path / "home"
    address = f"https://localhost:{port}"
    home.mkdir()
    recording = {
        "TABLACOGNITA_LOG_LEVEL": "DEBUG",
        "OPENAI_LOG": "debug",
        "ANTHROPIC_LOG": "debug",
        "GOOGLE_GENAI_CLIENT_MODE": "record",
        "GOOGLE_GENAI_REPLAYS_DIRECTORY": str(home),
        "GOOGLE_GENAI_REPLAY_ID": "a/b/mldev",
    } | dict.fromkeys(["HOME", "TMPDIR", "XDG_CACHE_HOME"], str(home))
    with Redis() as redis, Postgres() as postgres:
        env = {"REDIS_URL": redis.url, "DATABASE_URL": postgres.url}
        server = rerouted_server(tmp_path, model, env=env | recording | {"TABLACOGNITA_PUBLIC_URL": address})
        with server, command_server(tmp_path, "serve", env=env) as other, nginx(tmp_path, port, server.port):
            monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "fullchain.pem"))
            cookie = cookie_of(address, server.add_account())
            tab = await WireTab.open(other.url, cookie)
            tab.keep_echoing()
            assistant = await WireAssistant.open(address, cookie, tab.session_id)
            named = {"document": f"{MARKER}.md", "style_notes": MARKER}
            for answerer in [{"kind": "offered", "id": "operator"}, *(own_model(model, it) for it in MODELS)]:
                model.will(calls("append", text=MARKER), says(MARKER))
                assert (await assistant.run(conversation(MARKER, id=MARKER), answerer, **named))[
                    "text"
                ] == MARKER
                assert MARKER in model.requests[-1].results[0]
                leaking = f"{MARKER} {KEY} {OWN_KEY}"
                for reply in (Refusal(401, leaking), Refusal(500, leaking), Reply(MARKER, ending="cut")):
                    model.will(reply)
                    assert (await assistant.run(rewrite(MARKER), answerer))["type"] == "failed"
            stored = {"Redis": redis.dump(), "PostgreSQL": postgres.dump()}
    stored |= {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    assert b"assistant_dailyuse" in stored["PostgreSQL"]
    assert b"the operator's model failed" in stored[server.log]
    assert b"Traceback" not in stored[server.log]
    secrets = [it.encode() for it in (MARKER, KEY, OWN_KEY)]
    assert not [(place, it) for place, content in stored.items() for it in secrets if it in content]
