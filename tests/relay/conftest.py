"""The relay under uvicorn in the test's own event loop, on a real socket, with scripted tabs."""

import asyncio
import contextlib
import socket
from dataclasses import dataclass

import pytest
import uvicorn
from asgiref.sync import sync_to_async
from django.test import Client

from accounts.models import User
from assistant.asgi import with_assistant
from billing.plans import grant_pro
from relay.asgi import Relay
from relay.common import background
from relay.layer.local import LocalLayer
from relay.layer.redis import RedisLayer
from relay.workers.worker import Worker
from tests.support.cable import Cable
from tests.support.services import Redis
from tests.support.wire import MODERN, WireAgent, WireTab


@dataclass
class Writer:
    user: User
    key: str
    browser: Client

    @property
    def cookie(self):
        return f"sessionid={self.browser.cookies['sessionid'].value}"


def signed_in(user):
    browser = Client()
    browser.force_login(user)
    return Writer(user, user.keys.first().value, browser)


class Site:
    """One worker, and the means to connect to it."""

    def __init__(self, url, worker, uplink, stack):
        self.url, self.worker, self.uplink, self._stack = url, worker, uplink, stack

    async def account(self, writer):
        return await self.worker.account(str(writer.user.pk))

    async def settle(self):
        """Waits until the worker has read all that Redis had for it."""
        layer = self.worker.layer
        await layer._pubsub.send(layer.address, (channel := await layer.new_channel(), None, {}))
        await layer.receive(channel)
        layer.close_channel(channel)

    async def tab(self, writer=None, echo=False, **options):
        tab = await WireTab.open(self.url, writer and writer.cookie, **options)
        self._stack.callback(tab.socket.transport.abort)
        if echo:
            self._stack.callback(tab.keep_echoing().cancel)
        return tab

    async def agent(self, writer=None, name="drafter", version=MODERN, **options):
        agent = WireAgent(self.url, writer and writer.key, name, version, **options)
        self._stack.push_async_callback(agent.http.aclose)
        return await agent.initialize()


async def end_requests(state):
    """Every request and socket must end once its client is gone. One that is left over is a leak."""
    for connection in list(state.connections):
        connection.transport.abort()
    if state.tasks:
        _, left_over = await asyncio.wait(state.tasks, timeout=30)
        assert not left_over


@pytest.fixture(scope="session")
def redis():
    with Redis() as redis:
        yield redis


@pytest.fixture
async def new_site(request, transactional_db, settings, monkeypatch):
    """Starts workers on one database. If the test uses `redis`, each has a cable to it."""
    settings.RATE_LIMIT = 0
    monkeypatch.setattr("relay.workers.worker.TICK_SECONDS", 0.05)
    monkeypatch.setattr("relay.layer.redis.RENEW_SECONDS", 0.1)
    servers, uplinks = [], []
    async with contextlib.AsyncExitStack() as stack:

        async def start(pages=None):
            layer, uplink = LocalLayer(), None
            if "redis" in request.fixturenames:
                uplink = Cable(request.getfixturevalue("redis").port)
                await uplink.restore()
                layer = RedisLayer({"address": f"redis://127.0.0.1:{uplink.port}"})
                uplinks.append(uplink)
            relay = with_assistant(Relay(pages, Worker(layer)))
            await relay.worker.start()
            listener = socket.create_server(("127.0.0.1", 0), backlog=1024)
            options = {"lifespan": "off", "log_config": None, "access_log": False, "ws": "websockets-sansio"}
            server = uvicorn.Server(uvicorn.Config(relay, ws_per_message_deflate=False, **options))
            server.config.load()
            server.lifespan = server.config.lifespan_class(server.config)
            await server.startup([listener])
            stack.callback(server.servers[0].close)
            servers.append(server)
            site = Site(f"http://127.0.0.1:{listener.getsockname()[1]}", relay.worker, uplink, stack)
            if uplink:
                await site.settle()  # channels_redis reads nothing for its first tenth of a second.
            return site

        yield start
    for server in servers:
        await end_requests(server.server_state)
    # The tables are emptied next, which fails while a worker's upkeep still has a query under way.
    for task in list(background._running):
        task.cancel()
    for uplink in uplinks:
        await uplink.cut()
    await asyncio.wait([background.spawn(background.query(lambda: None))])


@pytest.fixture
async def site(new_site):
    return await new_site()


@pytest.fixture
async def other_site(site, new_site, redis):
    return await new_site()


@pytest.fixture
def new_writer(transactional_db):
    @sync_to_async
    def make(name, pro=True):
        user = User.objects.create_user(f"{name}@example.com")
        grant_pro(user, pro)
        return signed_in(user)

    return make


@pytest.fixture
async def writer(new_writer):
    return await new_writer("owner")


@pytest.fixture
async def outsider(new_writer):
    return await new_writer("outsider")


@pytest.fixture
async def free_writer(new_writer):
    return await new_writer("free", pro=False)
