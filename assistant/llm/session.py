"""One run's requests to its model. A reply comes whole, or not at all."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from importlib import import_module
from typing import Protocol, cast

import httpx2
from pydantic_ai.direct import model_request_stream
from pydantic_ai.messages import (
    ModelMessage,
    ModelResponse,
    PartDeltaEvent,
    PartStartEvent,
    TextPart,
    TextPartDelta,
)
from pydantic_ai.models import Model, ModelRequestParameters, StreamedResponse
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition

from ..endpoints import Endpoint, Provider
from ..reply import MAX_REPLY_CHARACTERS
from ..run import RunFailed
from . import NotAnswered, failures
from .http import client_for, silence_libraries

MAX_RUN_SECONDS = 20 * 60
LIST_SECONDS = 20
# Of one reply, with its thinking and its calls. A piece is a token or a few.
MAX_PIECES = 50_000
LIBRARIES = {"anthropic": "with_anthropic", "gemini": "with_gemini"}

logger = logging.getLogger(__name__)


class Library(Protocol):
    def model(self, endpoint: Endpoint, http: httpx2.AsyncClient, finds_thinking: bool) -> Model:
        """`finds_thinking` takes what stands in `<think>` tags out of a reply's text."""

    async def list_models(self, endpoint: Endpoint, http: httpx2.AsyncClient) -> list[str]: ...


class NoTools(NotAnswered):
    """The model refused a request for having tools."""


def library_of(provider: Provider) -> Library:
    library = import_module(f".{LIBRARIES.get(provider, 'with_openai')}", __package__)
    silence_libraries()
    return cast(Library, library)


class Session:
    def __init__(self, endpoint: Endpoint, http: httpx2.AsyncClient) -> None:
        self._endpoint, self._http = endpoint, http
        self._library = library_of(endpoint.provider)
        self._has_answered = False
        self._characters_sent = 0

    async def reply(
        self,
        messages: Sequence[ModelMessage],
        on_text: Callable[[str], None],
        tools: Sequence[ToolDefinition] = (),
        max_characters: int = MAX_REPLY_CHARACTERS,
    ) -> ModelResponse:
        """Raises RunFailed unless the model finished it."""
        sent = str(messages)
        self._characters_sent += len(sent)
        if (most := self._endpoint.max_characters) and self._characters_sent > most:
            raise RunFailed(failures.TOO_COSTLY)
        parameters = ModelRequestParameters(function_tools=list(tools))
        # Each step sends all that went before, which Anthropic caches only when asked.
        settings = ModelSettings(cache=bool(tools) and self._endpoint.provider == "anthropic")
        # Where the writer's text has such tags, those in the reply may be that text.
        finds_thinking = "think>" not in sent
        try:
            model = self._library.model(self._endpoint, self._http, finds_thinking)
            async with (
                asyncio.timeout(self._endpoint.timeout_seconds) as silence,
                model_request_stream(
                    model,
                    messages,
                    model_settings=settings,
                    model_request_parameters=parameters,
                    instrument=False,
                ) as stream,
            ):
                await self._read(stream, silence, on_text, max_characters)
                response = stream.get()
        except RunFailed:
            raise
        except Exception as error:
            if tools and not self._has_answered and failures.refuses_tools(error):
                raise NoTools("This model can't use the editor's tools.") from None
            raise self._failure(error) from None
        if message := failures.unfinished(response):
            raise RunFailed(message)
        return response

    async def list_models(self) -> list[str]:
        try:
            async with asyncio.timeout(LIST_SECONDS):
                return await self._library.list_models(self._endpoint, self._http)
        except Exception as error:
            raise self._failure(error) from None

    async def _read(
        self,
        stream: StreamedResponse,
        silence: asyncio.Timeout,
        on_text: Callable[[str], None],
        max_characters: int,
    ) -> None:
        pieces = characters = 0
        async for event in stream:
            self._has_answered = True
            silence.reschedule(asyncio.get_running_loop().time() + self._endpoint.timeout_seconds)
            match event:
                case (
                    PartStartEvent(part=TextPart(content=text))
                    | PartDeltaEvent(delta=TextPartDelta(content_delta=text))
                ) if text:
                    characters += len(text)
                    on_text(text)
            pieces += 1
            if pieces > MAX_PIECES or characters > max_characters:
                raise RunFailed(failures.ENDLESS)

    def _failure(self, error: Exception) -> RunFailed:
        status = failures.status_of(error)
        if self._endpoint.is_operators:
            logger.warning("the operator's model failed: %s status=%s", type(error).__name__, status)
        message, needs_setup = failures.explain(error, self._endpoint, self._has_answered)
        was_free = not self._has_answered and not isinstance(error, TimeoutError)
        return (NotAnswered if was_free else RunFailed)(message, needs_setup)


@asynccontextmanager
async def open_session(endpoint: Endpoint) -> AsyncIterator[Session]:
    try:
        async with asyncio.timeout(MAX_RUN_SECONDS), client_for(endpoint) as http:
            yield Session(endpoint, http)
    except TimeoutError:
        message = f"The model was stopped after {MAX_RUN_SECONDS // 60} minutes. Ask for less at a time."
        raise RunFailed(message) from None
