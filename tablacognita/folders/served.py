"""One opened folder, and the tabs that are watching it."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import orjson

from .errors import FolderError
from .folder import Folder, version_of
from .listing import Entry
from .paths import is_document, is_note
from .search import Search
from .watcher import News, Watcher


class ServedFolder:
    """With its last tab, the watcher and the text kept for searching go too."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self._tabs: set[asyncio.Queue[str]] = set()
        self._watcher: Watcher | None = None
        self._search: Search | None = None
        self._saved: set[str] = set()

    @contextmanager
    def watched(self) -> Iterator[asyncio.Queue[str]]:
        """Gives the messages for one tab."""
        loop, messages = asyncio.get_running_loop(), asyncio.Queue[str]()

        def tell(news: News) -> None:
            # The loop is closed once the server has stopped.
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(self._tell_tabs, self._as_message(news))

        if not self._tabs:
            self._watcher, self._search = Watcher(self.folder, tell), Search(self.folder.root)
        self._tabs.add(messages)
        try:
            yield messages
        finally:
            self._tabs.remove(messages)
            if self._watcher and not self._tabs:
                self._watcher.stop()
                self._watcher = self._search = None
                self._saved.clear()

    def files(self, notes: bool) -> dict[str, Entry]:
        watcher = self._watcher
        if watcher and (files := watcher.first_files()):
            return {path: entry for path, entry in files.items() if is_note(path) == notes}
        return self.folder.listing(notes).files

    def notice(self, *paths: str) -> None:
        if watcher := self._watcher:
            watcher.notice(paths)

    def notice_written(self, *paths: str) -> None:
        if self._watcher:
            self._saved.update(filter(is_document, paths))
        self.notice(*paths)

    def move_folder(self, path: str, to: str) -> None:
        known = self._watcher.files.copy() if self._watcher else {}
        carried = [each for each in known if each.startswith(f"{path}/")]
        self.folder.move_folder(path, to)
        self.notice(*carried, *(to + each.removeprefix(path) for each in carried))

    def files_with(self, words: list[str]) -> list[str]:
        watcher = self._watcher
        files = watcher.files.copy() if watcher and watcher.is_current else self.folder.listing().files
        return (self._search or Search(self.folder.root)).files_with(words, files)

    def _tell_tabs(self, message: str) -> None:
        for messages in self._tabs:
            messages.put_nowait(message)

    def _as_message(self, news: News) -> str:
        """Arrivals come first, so that a file which has gone can be looked for among them."""
        if news is None:
            return "null"
        arrivals_first = sorted(news.items(), key=lambda item: item[1] is None)
        return orjson.dumps(
            [[path, entry and self._for_page(path, entry)] for path, entry in arrivals_first]
        ).decode()

    def _for_page(self, path: str, entry: Entry) -> dict[str, object]:
        """By its version, a tab tells the news of its own save from another program's change."""
        with suppress(FolderError):
            if path in self._saved and (content := self.folder.read(path)) is not None:
                return entry.for_page(path) | {"version": version_of(content)}
        return entry.for_page(path)
