"""The browser tests' fixtures, with Firefox in Chromium's place."""

import pytest

from tests.e2e.conftest import (  # noqa: F401
    account,
    agent,
    cookies,
    new_agent,
    new_profile,
    new_tab,
    playwright,
    serve_folder,
    tab,
)
from tests.servers.scripted_model import scripted_model
from tests.support.firefox import firefox_options
from tests.support.server import Server
from tests.support.waiting import eventually


@pytest.fixture(scope="session")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="session")
def browser(playwright, downloads):  # noqa: F811
    with playwright.firefox.launch(downloads_path=downloads, **firefox_options()) as browser:
        yield browser


@pytest.fixture(scope="session")
def model():
    with scripted_model() as model:
        yield model


@pytest.fixture(scope="session")
def server(tmp_path_factory, model):
    with Server(tmp_path_factory.mktemp("server"), model.variables) as server:
        yield server


@pytest.fixture
def take_download(downloads, tmp_path):
    """Waits for the file of this name, and gives its path. Playwright misses Firefox's downloads."""

    def take(name):
        # An empty file holds the name until the whole one replaces it.
        file = downloads / name
        eventually(lambda: file.exists() and file.stat().st_size and not any(downloads.glob("*.part")))
        return file.rename(tmp_path / name)

    return take
