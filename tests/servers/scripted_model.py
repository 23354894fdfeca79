"""A model on loopback that says what a test tells it to, in the protocol that it is asked in.

    with scripted_model() as model:
        model.will(calls("get_section", section="Rain"), says("It is about rain."))
        ...  # Point a client at `model.address("anthropic")`, or start a server with `model.variables`.
        assert "rain" in model.requests[-1].results[0]

The `model` fixture gives one. A reply may also be a function of the `Request`.
"""

import json
import select
import threading
import time
from collections import deque
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

import pytest

from tests.support.loopback import Handler, serving

from .model_protocols import PROTOCOLS, server_sent_event

NAME = "scripted"
KEY = "sk-scripted-0perat0r-key"
MAX_STALL_SECONDS = 120


@dataclass
class Reply:
    text: str = ""
    calls: list = field(default_factory=list)
    """Each a tool's name and its arguments, which as a string are sent as they are."""
    ending: str = "whole"
    """Or `length`, at the token limit. Before its last events, `cut` hangs up and `stall` waits."""
    resume: threading.Event = field(default_factory=threading.Event)
    """Lets a stalled reply finish."""


@dataclass
class Refusal:
    status: int
    message: str = "Refused."
    code: str | None = None
    headers: dict = field(default_factory=dict)


def says(text, **options):
    return Reply(text, **options)


def calls(tool, /, **arguments):
    return Reply(calls=[(tool, arguments)])


@dataclass
class Request:
    protocol: str
    headers: dict
    body: dict
    tools: list
    """Their names."""
    results: list
    """What each call so far gave."""
    received_at: float = field(default_factory=time.perf_counter)
    hung_up: threading.Event = field(default_factory=threading.Event)
    """The client left a stalled reply."""

    @property
    def text(self):
        """All of it, to search in."""
        return json.dumps(self.body, ensure_ascii=False)


class ScriptedModel:
    def __init__(self):
        self.url = ""
        self.requests, self.replies = [], deque()
        self.otherwise = Refusal(400, "The script has no more replies.")
        self.listing = [NAME, "another"]
        """The models that it lists, or a `Refusal`."""
        self.visits = []
        """The path and headers of everything that it was sent."""

    def will(self, *replies):
        self.replies.extend(replies)

    def address(self, provider="compatible"):
        return self.url if provider in ("anthropic", "gemini") else f"{self.url}/v1"

    @property
    def host(self):
        return self.url.removeprefix("http://")

    @property
    def variables(self):
        """These make it a server's own model, and let writers name it as theirs."""
        values = {"URL": self.address(), "MODEL": NAME, "KEY": KEY, "HOSTS": self.host, "ALLOWANCE": "1000"}
        return {f"TABLACOGNITA_ASSISTANT_{name}": value for name, value in values.items()}


class ModelHandler(Handler):
    def do_GET(self):
        model = self.note_visit()
        if isinstance(model.listing, Refusal):
            return self.refuse(model.listing)
        if not self.route.endswith(("/v1/models", "/v1beta/models", "/v1/key")):
            return self.refuse(Refusal(404, "No such route."))
        gemini = [
            {"name": f"models/{name}", "supportedGenerationMethods": ["generateContent"]}
            for name in model.listing
        ]
        self.reply({"data": [{"id": name} for name in model.listing], "models": gemini})

    def do_POST(self):
        model = self.note_visit()
        if not (protocol := next((it for it in PROTOCOLS if self.route.endswith(it.route)), None)):
            return self.refuse(Refusal(404, "No such route."))
        body = json.loads(self.body)
        request = Request(
            protocol.name, model.visits[-1][1], body, protocol.tools(body), protocol.results(body)
        )
        model.requests.append(request)
        reply = model.replies.popleft() if model.replies else model.otherwise
        reply = reply(request) if callable(reply) else reply
        with suppress(ConnectionError):
            if isinstance(reply, Refusal):
                return self.refuse(reply)
            self.stream(request, reply, *protocol.events(reply, body.get("model", NAME)))

    def note_visit(self):
        self.server.model.visits.append((self.path, {name.lower(): it for name, it in self.headers.items()}))
        return self.server.model

    def refuse(self, refusal):
        """In a shape that every protocol's library can read."""
        code = refusal.status if "/v1beta/" in self.route else refusal.code
        error = {"message": refusal.message, "type": refusal.code or "error", "code": code}
        self.reply({"type": "error", "error": error}, refusal.status, refusal.headers)

    def stream(self, request, reply, content, ending):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write("".join(map(server_sent_event, content)).encode())
        if reply.ending == "cut" or (reply.ending == "stall" and not self.stall(request, reply)):
            return
        self.wfile.write("".join(map(server_sent_event, ending)).encode())

    def stall(self, request, reply):
        """Whether to go on."""
        for _ in range(MAX_STALL_SECONDS * 50):
            if reply.resume.is_set():
                return True
            if select.select([self.connection], [], [], 0.02)[0]:
                request.hung_up.set()
                break
        return False


@contextmanager
def scripted_model():
    model = ScriptedModel()
    with serving(ModelHandler, model=model) as server:
        model.url = server.url
        yield model


@pytest.fixture
def model():
    with scripted_model() as model:
        yield model
