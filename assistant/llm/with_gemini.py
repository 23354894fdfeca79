"""Google's Gemini API."""

from functools import cache

import httpx2
from google.genai.client import Client, DebugConfig
from google.genai.types import HttpOptions, HttpRetryOptions
from pydantic_ai.models import Model
from pydantic_ai.models.google import GoogleModel
from pydantic_ai.providers.google import GoogleProvider

from ..endpoints import Endpoint
from .http import NO_KEY, tls_context


def model(endpoint: Endpoint, http: httpx2.AsyncClient, finds_thinking: bool) -> Model:
    return GoogleModel(endpoint.model, provider=GoogleProvider(client=_client(endpoint, http)))


async def list_models(endpoint: Endpoint, http: httpx2.AsyncClient) -> list[str]:
    client = _client(endpoint, http)
    listed = (await client.aio.models.list(config={"page_size": 1000})).page
    writing = [it.name for it in listed if it.name and "generateContent" in (it.supported_actions or ())]
    return [name.removeprefix("models/") for name in writing]


def _client(endpoint: Endpoint, http: httpx2.AsyncClient) -> Client:
    # Without its own synchronous client and TLS context, it would load the certificates for each run.
    options = HttpOptions(
        base_url=endpoint.url,
        api_version="v1beta",
        httpx_async_client=http,
        httpx_client=_unused_client(),
        async_client_args={"ssl": tls_context()},
        retry_options=HttpRetryOptions(attempts=1),
    )
    # GOOGLE_GENAI_CLIENT_MODE would have it record every request in a file.
    no_recording = DebugConfig(client_mode=None)
    return Client(vertexai=False, api_key=NO_KEY, http_options=options, debug_config=no_recording)


@cache
def _unused_client() -> httpx2.Client:
    return httpx2.Client(transport=httpx2.BaseTransport())
