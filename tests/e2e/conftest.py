"""One server, account and browser for each test process; a browser profile and an agent for each test."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.agent import Agent
from tests.support.server import Server
from tests.support.standalone import served_folder
from tests.support.tab import LIGHT_WINDOWS, NO_FILE_PICKERS, Tab, chromium_options, sign_in

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def browser(playwright):
    with playwright.chromium.launch(**chromium_options(LIGHT_WINDOWS)) as browser:
        yield browser


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as server:
        yield server


@pytest.fixture(scope="session")
def account(server):
    return server.add_account()


@pytest.fixture(scope="session")
def cookies(browser, server, account):
    with browser.new_context(service_workers="block") as context:
        sign_in(context.new_page(), server.url, account)
        return context.cookies()


@pytest.fixture
def new_profile(browser):
    """Makes empty browser profiles. An uncaught error in any of their pages fails the test."""
    errors = []
    with ExitStack() as stack:

        def make(**options):
            defaults = {"viewport": {"width": 1400, "height": 900}, "service_workers": "block"}
            context = stack.enter_context(browser.new_context(**defaults | options))
            context.set_default_timeout(60_000)
            context.add_init_script(NO_FILE_PICKERS)
            context.on("weberror", lambda failure: errors.append(failure.error.stack or failure.error))
            return context

        yield make
    assert not errors


@pytest.fixture
def new_tab(new_profile, server, cookies):
    """Makes connected tabs of the shared account, each in a profile of its own."""

    def make(**options):
        context = new_profile(**options)
        context.add_cookies(cookies)
        page = context.new_page()
        page.goto(server.url)
        return Tab(page).wait_connected()

    return make


@pytest.fixture
def tab(new_tab):
    return new_tab()


@pytest.fixture
def serve_folder(new_profile, tmp_path_factory):
    """Starts standalone on a folder, and gives its `server`, a connected `tab` and an `agent`."""
    with ExitStack() as stack:
        yield lambda folder, env=None, **options: stack.enter_context(
            served_folder(folder, new_profile(**options), tmp_path_factory.mktemp("standalone"), env)
        )


@pytest.fixture
def new_agent(server, account):
    """Makes agents of the shared account. It has ten slots, so tests share a few names."""
    with ExitStack() as stack:
        yield lambda name, **options: stack.enter_context(Agent(server.url, account.key, name, **options))


@pytest.fixture
def agent(new_agent):
    return new_agent("drafter")


@pytest.fixture
def other_agent(new_agent):
    return new_agent("checker")
