"""Anthropic's messages."""

import httpx2
from anthropic import AsyncAnthropic
from pydantic_ai.models import Model
from pydantic_ai.models.anthropic import AnthropicModel
from pydantic_ai.providers.anthropic import AnthropicProvider

from ..endpoints import Endpoint
from .http import NO_KEY


def model(endpoint: Endpoint, http: httpx2.AsyncClient, finds_thinking: bool) -> Model:
    return AnthropicModel(
        endpoint.model, provider=AnthropicProvider(anthropic_client=_client(endpoint, http))
    )


async def list_models(endpoint: Endpoint, http: httpx2.AsyncClient) -> list[str]:
    return [listed.id for listed in (await _client(endpoint, http).models.list(limit=1000)).data]


def _client(endpoint: Endpoint, http: httpx2.AsyncClient) -> AsyncAnthropic:
    return AsyncAnthropic(
        api_key=NO_KEY, base_url=endpoint.url, http_client=http, max_retries=0, open_telemetry=False
    )
