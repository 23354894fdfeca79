"""OpenAI, OpenRouter, and any address that speaks OpenAI's chat completions."""

import httpx2
from openai import AsyncOpenAI
from pydantic_ai.models import Model
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel, OpenAIResponsesModelSettings
from pydantic_ai.models.openrouter import OpenRouterModel
from pydantic_ai.profiles.openai import OpenAIModelProfile
from pydantic_ai.providers.openai import OpenAIProvider
from pydantic_ai.providers.openrouter import OpenRouterProvider

from ..endpoints import Endpoint
from .http import NO_KEY

# Thinking tags that no model writes, so that nothing is taken for thinking.
NEVER_WRITTEN = ("\0<", "\0>")


def model(endpoint: Endpoint, http: httpx2.AsyncClient, finds_thinking: bool) -> Model:
    client = _client(endpoint, http)
    if endpoint.provider == "openai":
        # OpenAI would otherwise keep each response for a month.
        settings = OpenAIResponsesModelSettings(openai_store=False)
        provider = OpenAIProvider(openai_client=client)
        return OpenAIResponsesModel(endpoint.model, provider=provider, settings=settings)
    # A stream that is cut would otherwise pass for a whole one.
    chat = OpenAIModelProfile(openai_chat_streaming_requires_finish_reason=True)
    if not finds_thinking:
        chat["thinking_tags"] = NEVER_WRITTEN
    if endpoint.provider == "openrouter":
        return OpenRouterModel(
            endpoint.model, provider=OpenRouterProvider(openai_client=client), profile=chat
        )
    chat["openai_supports_strict_tool_definition"] = False
    return OpenAIChatModel(endpoint.model, provider=OpenAIProvider(openai_client=client), profile=chat)


async def list_models(endpoint: Endpoint, http: httpx2.AsyncClient) -> list[str]:
    client = _client(endpoint, http)
    if endpoint.provider == "openrouter":
        await client.get("/key", cast_to=object)  # It lists its models to anyone.
    return sorted(listed.id for listed in (await client.models.list()).data)


def _client(endpoint: Endpoint, http: httpx2.AsyncClient) -> AsyncOpenAI:
    return AsyncOpenAI(api_key=NO_KEY, base_url=endpoint.url, http_client=http, max_retries=0)
