"""The relay's sites, with the scripted model as the operator's and in place of every provider."""

from functools import partial

import pytest

from assistant.endpoints import ADDRESSES
from tests.relay.conftest import (  # noqa: F401
    free_writer,
    new_site,
    new_writer,
    other_site,
    outsider,
    redis,
    site,
    writer,
)
from tests.servers.scripted_model import KEY, NAME, model  # noqa: F401
from tests.support.assistant import WireAssistant, own_model


@pytest.fixture(autouse=True)
def no_real_provider(model, settings, monkeypatch):  # noqa: F811
    for provider in ADDRESSES:
        monkeypatch.setitem(ADDRESSES, provider, model.address(provider))
    settings.ASSISTANT_HOSTS = [model.host]
    settings.ASSISTANT_URL, settings.ASSISTANT_MODEL, settings.ASSISTANT_KEY = model.address(), NAME, KEY


@pytest.fixture
def own(model):  # noqa: F811
    """Makes a writer's own model."""

    return partial(own_model, model)


@pytest.fixture
async def open_assistant(new_site):  # noqa: F811
    opened = []

    async def connect(at, who=None, tab=None, **options):
        session = tab.session_id if tab else "none"
        opened.append(await WireAssistant.open(at.url, who and who.cookie, session, **options))
        return opened[-1]

    yield connect
    for each in opened:
        each.socket.transport.abort()


@pytest.fixture
async def tab(site, writer):  # noqa: F811
    return await site.tab(writer)


@pytest.fixture
async def assistant(open_assistant, site, writer, tab):  # noqa: F811
    return await open_assistant(site, writer, tab)
