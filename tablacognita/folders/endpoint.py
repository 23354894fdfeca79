"""`/folders/ID/ACTION`. It stands ahead of Django, which would put a large body in a temporary file."""

import asyncio
import io
from collections import Counter
from collections.abc import Awaitable, Callable
from urllib.parse import parse_qsl

import orjson
from django.conf import settings
from pydantic import NonNegativeInt, TypeAdapter, ValidationError

from accounts.owner import owner_of
from relay.protocol.frames import CLOSE_SIGNED_OUT
from relay.web.http import Receive, Scope, Send, addressed_origin, comes_from_own_page, headers_of, send_json
from relay.web.transfers import MAX_BYTES_IN_FLIGHT, Refused, Transfer

from ..standalone import open_command
from .errors import FolderError, OutOfReach
from .folder import Folder, Write, version_of
from .lone_file import LoneFile
from .opened import OpenedFolders
from .served import ServedFolder

PREFIX = "/folders/"
HELLO_SECONDS = 30
TEXTS = TypeAdapter(list[str])
WRITES = TypeAdapter(list[tuple[str, str | None, NonNegativeInt]])
MOST_BYTES_TOGETHER = 16 * 1024 * 1024
# A browser that was somehow led to a file would neither show it nor run it.
FILE_HEADERS = [
    (b"content-type", b"application/octet-stream"),
    (b"content-disposition", b"attachment"),
    (b"content-security-policy", b"sandbox; default-src 'none'"),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-store"),
]


class WithFolders:
    def __init__(self, application: Callable[[Scope, Receive, Send], Awaitable[None]]) -> None:
        self._application = application
        self._owner, self._opened = owner_of(settings.DATA_DIR), OpenedFolders(settings.DATA_DIR)
        self._served: dict[str, ServedFolder] = {}
        self._bytes_in_flight: Counter[str] = Counter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not scope.get("path", "").startswith(PREFIX):
            return await self._application(scope, receive, send)
        folder_id, _, action = scope["path"].removeprefix(PREFIX).partition("/")
        if scope["type"] == "websocket":
            return await self._watch(folder_id, scope, receive, send)
        transfer = Transfer(scope, receive, send, self._bytes_in_flight)
        try:
            key = transfer.headers.get("authorization", "").removeprefix("Bearer ")
            served = self._admit(scope, key, folder_id)
            with transfer.charged_to("owner"):
                await _answer(served, action, transfer)
        except (FolderError, Refused) as error:
            message = error.message if isinstance(error, Refused) else str(error)
            await send_json(transfer.send, error.status, {"error": message})

    def _admit(self, scope: Scope, key: str, folder_id: str) -> ServedFolder:
        headers, command = headers_of(scope), open_command(scope["server"][1])
        addressed = addressed_origin(scope, headers)
        if not (addressed and comes_from_own_page(headers, addressed) and self._owner.has_key(key)):
            raise Refused(401, f"This browser has not been let in. Run “{command}” in a terminal.")
        if not (path := self._opened.path_of(folder_id)):
            raise OutOfReach(f"This folder is not open on this computer. Run “{command}” with its path.")
        if folder_id not in self._served:
            kind = LoneFile if folder_id.startswith("file") else Folder
            self._served[folder_id] = ServedFolder(kind(path, self._opened.data_folder))
        return self._served[folder_id]

    async def _watch(self, folder_id: str, scope: Scope, receive: Receive, send: Send) -> None:
        """A socket, as a browser allows one host only six requests at once. Its first message is the key."""
        await receive()
        await send({"type": "websocket.accept"})
        try:
            hello = await asyncio.wait_for(receive(), HELLO_SECONDS)
            if hello["type"] == "websocket.disconnect":
                return
            served = self._admit(scope, hello.get("text") or "", folder_id)
        except (FolderError, Refused, TimeoutError):
            return await send({"type": "websocket.close", "code": CLOSE_SIGNED_OUT})
        with served.watched() as messages:
            # No news yet: this tells the page that it will now miss none.
            messages.put_nowait("[]")
            sending = asyncio.create_task(self._pass_on(messages, folder_id, send))
            try:
                await receive()
            finally:
                sending.cancel()
                await asyncio.gather(sending, return_exceptions=True)

    async def _pass_on(self, messages: asyncio.Queue[str], folder_id: str, send: Send) -> None:
        while (message := await messages.get()) and self._opened.path_of(folder_id):
            await send({"type": "websocket.send", "text": message})
        await send({"type": "websocket.close", "code": CLOSE_SIGNED_OUT})


async def _answer(served: ServedFolder, action: str, transfer: Transfer) -> None:
    query = dict(parse_qsl(transfer.scope["query_string"].decode("latin-1")))
    body = await transfer.read(MAX_BYTES_IN_FLIGHT)
    reply = await asyncio.to_thread(_act, served, f"{transfer.scope['method']} {action}", query, body)
    if not isinstance(reply, tuple):
        return await send_json(transfer.send, 204 if reply is None else 200, reply)
    content, version = reply
    headers = [*FILE_HEADERS, (b"content-length", b"%d" % len(content)), (b"etag", orjson.dumps(version))]
    await transfer.send({"type": "http.response.start", "status": 200, "headers": headers})
    await transfer.send({"type": "http.response.body", "body": content})


def _texts(body: bytes, refusal: str) -> list[str]:
    try:
        return TEXTS.validate_json(body)
    except ValidationError:
        raise FolderError(refusal) from None


def _read_several(folder: Folder, paths: list[str]) -> bytes:
    """A line with each file's version and length, and then their bytes. Null stands for one left out."""
    contents: list[bytes | None] = []
    room = MOST_BYTES_TOGETHER
    for path in paths:
        try:
            contents.append(folder.read(path) if room > 0 else None)
        except FolderError:
            contents.append(None)
        room -= len(contents[-1] or b"")
    parts = [None if content is None else (version_of(content), len(content)) for content in contents]
    return b"".join([orjson.dumps(parts), b"\n", *filter(None, contents)])


def _write_several(served: ServedFolder, body: bytes) -> list[tuple[int, str]]:
    """Takes a line with each file's path, version and length, and then their bytes.

    Gives each one's status, with its new version or its error.
    """
    line, _, contents = body.partition(b"\n")
    try:
        parts = WRITES.validate_json(line)
    except ValidationError:
        raise FolderError("Give a line of paths, versions and lengths, and then the bytes.") from None
    if sum(length for *_, length in parts) != len(contents):
        raise FolderError("The files' lengths do not add up to the bytes that came.")
    stream = io.BytesIO(contents)
    writes = [Write(path, stream.read(length), seen) for path, seen, length in parts]
    outcomes = list(zip(writes, served.folder.write_several(writes), strict=True))
    served.notice_written(*(write.path for write, error in outcomes if not error))
    return [
        (error.status, str(error)) if error else (200, version_of(write.content)) for write, error in outcomes
    ]


def _act(served: ServedFolder, action: str, query: dict[str, str], body: bytes) -> object:
    """Gives what goes back as JSON, or a file's content and version."""
    folder, path = served.folder, query.get("path", "")
    match action:
        case "GET about":
            return {"name": folder.name.encode(errors="replace").decode(), "onlyFile": folder.only_file}
        case "GET list":
            return [entry.for_page(path) for path, entry in served.files("notes" in query).items()]
        case "GET read":
            content = folder.read(path)
            return None if content is None else (content, version_of(content))
        case "POST read-several":
            return _read_several(folder, _texts(body, "Give a list of paths.")), ""
        case "POST write":
            folder.write(path, body, query.get("seen"))
            served.notice_written(path)
            return version_of(body)
        case "POST write-several":
            return _write_several(served, body)
        case "POST move":
            folder.move(path, query.get("to", ""))
            served.notice(path, query["to"])
        case "POST move-folder":
            served.move_folder(path, query.get("to", ""))
        case "POST remove":
            folder.remove(path)
            served.notice(path)
        case "POST search":
            return served.files_with(_texts(body, "A search takes a list of words."))
        case _:
            raise Refused(404, "A folder has no such action.")
    return None
