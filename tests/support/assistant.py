"""A tab's end of `/ws/assistant`, at the level of the wire."""

import asyncio
import itertools
import json

from websockets.asyncio.client import connect

OPERATORS = {"kind": "offered", "id": "operator"}
ENDINGS = ("done", "failed", "models")


def passage(text, before="", after=""):
    return {"text": text, "before": before, "after": after}


def rewrite(text="Teh rain fell.", instruction="Fix the spelling.", before="", after="", **fields):
    return {"kind": "rewrite", "instruction": instruction, "passage": passage(text, before, after)} | fields


def conversation(*texts, **fields):
    """The last text is the writer's, and they alternate."""
    turns = [{"from_writer": (len(texts) - at) % 2 == 1, "text": text} for at, text in enumerate(texts)]
    return {"kind": "conversation", "id": "chat-1", "turns": turns} | fields


class WireAssistant:
    def __init__(self, socket, editor_session):
        self.socket, self.editor_session = socket, editor_session
        self.frames, self.offers = [], None
        self._ids = itertools.count(1)

    @classmethod
    async def open(
        cls, url, cookie=None, editor_session="none", origin=None, welcome=True, ssl=None, **hello
    ):
        socket = await connect(
            f"{url.replace('http', 'ws')}/ws/assistant",
            origin=origin or url,
            additional_headers={"Cookie": cookie} if cookie else {},
            open_timeout=60,
            close_timeout=1,
            ssl=ssl,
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
