"""A tab's end of `/ws/assistant`, at the level of the wire."""

import asyncio
import itertools
import json

import httpx2
from websockets.asyncio.client import connect

OPERATORS = {"kind": "offered", "id": "operator"}
ENDINGS = ("done", "failed", "models")
MODELS = {
    "anthropic": "claude-sonnet-4-5",
    "openai": "gpt-5",
    "gemini": "gemini-2.5-flash",
    "openrouter": "mistralai/mistral-small",
    "compatible": "llama3.2",
}
OWN_KEY = "sk-the-writers-0wn-key"


def own_model(model, /, provider="compatible", **fields):
    """A writer's own, given the scripted model. A named provider must have been rerouted to that."""
    url = model.address() if provider == "compatible" else None
    return {
        "kind": "own",
        "provider": provider,
        "model": MODELS[provider],
        "key": OWN_KEY,
        "url": url,
    } | fields


def passage(text, before="", after=""):
    return {"text": text, "before": before, "after": after}


def rewrite(text="Teh rain fell.", instruction="Fix the spelling.", before="", after="", **fields):
    return {"kind": "rewrite", "instruction": instruction, "passage": passage(text, before, after)} | fields


def conversation(*texts, **fields):
    """The last text is the writer's, and they alternate."""
    turns = [{"from_writer": (len(texts) - at) % 2 == 1, "text": text} for at, text in enumerate(texts)]
    return {"kind": "conversation", "id": "chat-1", "turns": turns} | fields


def cookie_of(url, account):
    """Signs in to a server in another process."""
    with httpx2.Client(base_url=url, headers={"Origin": url}, timeout=60) as http:
        http.get("/accounts/login/")
        token = next(cookie.value for cookie in http.cookies.jar if "csrf" in cookie.name)
        form = {"login": account.email, "password": account.password, "csrfmiddlewaretoken": token}
        assert http.post("/accounts/login/", data=form).is_redirect
        return "; ".join(f"{cookie.name}={cookie.value}" for cookie in http.cookies.jar)


class WireAssistant:
    def __init__(self, socket, editor_session):
        self.socket, self.editor_session = socket, editor_session
        self.frames, self.offers = [], None
        self._ids = itertools.count(1)

    @classmethod
    async def open(cls, url, cookie=None, editor_session="none", origin=None, welcome=True, **hello):
        socket = await connect(
            f"{url.replace('http', 'ws')}/ws/assistant",
            origin=origin or url,
            additional_headers={"Cookie": cookie} if cookie else {},
            open_timeout=60,
            close_timeout=1,
        )
        assistant = cls(socket, editor_session)
        await assistant.send("hello", **hello)
        if welcome:
            await assistant.next("offers")
        return assistant

    async def send(self, type, **fields):
        await self.socket.send(json.dumps({"type": type} | fields))

    async def next(self, *types, **fields):
        async with asyncio.timeout(90):
            while True:
                self.frames.append(frame := json.loads(await self.socket.recv()))
                if frame["type"] == "offers":
                    self.offers = frame
                if frame["type"] in types and all(frame.get(name) == it for name, it in fields.items()):
                    return frame

    async def start(self, task, answerer=OPERATORS, **fields):
        """Gives the run's ID."""
        run = {"id": f"run-{next(self._ids)}", "editor_session": self.editor_session, "document": "draft.md"}
        await self.send("start", answerer=answerer, task=task, **run | fields)
        return (run | fields)["id"]

    async def run(self, task, answerer=OPERATORS, **fields):
        """Gives the frame that ends it."""
        return await self.next(*ENDINGS, id=await self.start(task, answerer, **fields))

    async def list_models(self, answerer):
        await self.send("list_models", id="listing", answerer=answerer)
        return await self.next(*ENDINGS, id="listing")

    def all(self, type):
        return [frame for frame in self.frames if frame["type"] == type]

    async def close_code(self):
        await asyncio.wait_for(self.socket.wait_closed(), 30)
        return self.socket.close_code
