"""Follows a folder's files while some tab has it open."""

import logging
import os
import sys
import threading
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

import watchfiles

from .errors import FolderError
from .folder import Folder
from .listing import Entry, Listing, entry_at
from .paths import NOTES_FOLDER, folder_of, is_note, is_reachable

# The files that changed, with None for those that went. No news at all means that anything may have.
News = dict[str, Entry | None] | None

QUIET_MS = 50
LONGEST_WAIT_MS = 200
RETRY_SECONDS = 1
# Beyond this many changes at once, the system may have dropped some.
MOST_CHANGES = 500
# Linux watches each folder by itself, so there ignored ones and .git can be left out.
WATCHES_TREES = sys.platform != "linux"

logger = logging.getLogger(__name__)


class Watcher:
    """`tell` is called from any thread. An entry in `files` is replaced if its file may have changed."""

    def __init__(self, folder: Folder, tell: Callable[[News], None]) -> None:
        self.folder, self._tell = folder, tell
        self.files: dict[str, Entry] = {}
        self.is_current = False
        self._folders: set[str] = set()
        self._lock, self._stopped = threading.RLock(), threading.Event()
        self._has_listed = threading.Event()
        threading.Thread(target=self._run, name="watcher", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def notice(self, paths: Collection[str]) -> None:
        """Looks at these files again. The server tells of its own changes at once, ahead of the system."""
        with self._lock:
            # A file that was made during a listing may only seem ignored, so those are checked again.
            kept = {path for path in paths if path in self.files and not self.files[path].is_ignored}
            unsure = [path for path in paths if path not in kept and not is_note(path)]
            ignored = self.folder.ignored_among(unsure) if unsure else set()
            self._record({path: entry_at(self.folder.root / path, path in ignored) for path in paths})

    def first_files(self) -> dict[str, Entry] | None:
        """The first list, if it is still being made, so that a tab need not wait for a second beside it."""
        if self._has_listed.is_set():
            return None
        self._has_listed.wait()
        return self.files.copy() or None

    def _run(self) -> None:
        is_away = has_warned = False
        with suppress(FolderError), self._lock:
            self.files, self._folders = self._list()
        self._has_listed.set()
        while not self._stopped.is_set():
            try:
                if not self._folders:
                    self._list_again(set())
                if is_away:
                    self._tell(None)
                is_away = False
                self._watch_until_folders_change()
            except FolderError:
                if not is_away:
                    self._tell(None)
                is_away = True
                self._pause()
            except FileNotFoundError:
                # A subfolder went after it was listed. Watching the top alone leads to a new list.
                self._folders = {""}
            except (OSError, RuntimeError) as error:
                if not has_warned:
                    cause = type(error).__name__
                    logger.warning("Watching a folder failed (%s), so it is listed each second.", cause)
                has_warned = True
                self._pause()

    def _pause(self) -> None:
        """With no folders known, the next attempt begins with a new list."""
        self.is_current, self._folders = False, set()
        self._stopped.wait(RETRY_SECONDS)

    def _watch_until_folders_change(self) -> None:
        root, watched = self.folder.root, self._folders
        self.folder.check_present()
        is_recursive = WATCHES_TREES and not self.folder.only_file
        batches = watchfiles.watch(
            *([root] if is_recursive else [root / folder for folder in watched]),
            recursive=is_recursive,
            watch_filter=None,
            step=QUIET_MS,
            debounce=LONGEST_WAIT_MS,
            rust_timeout=1,
            yield_on_timeout=True,
            stop_event=self._stopped,
            ignore_permission_denied=False,
        )
        for number, changes in enumerate(batches):
            events = {(change, self._relative(place)) for change, place in changes}
            paths = {path for _, path in events if self._is_followed(path)}
            # One that was deleted and made again is no longer watched.
            lost = any(change == watchfiles.Change.deleted and path in watched for change, path in events)
            # The first list finds what changed before the watching began.
            if not number or lost or len(paths) > MOST_CHANGES or any(map(self._changes_the_list, events)):
                self._list_again(paths)
            elif files := [path for path in paths if path in self.files or entry_at(root / path)]:
                self.notice(files)
            if lost or (self._folders != watched and not is_recursive):
                return
            self.is_current = True

    def _relative(self, place: str) -> str:
        return (
            ""
            if Path(place) == self.folder.root
            else Path(os.path.relpath(place, self.folder.root)).as_posix()
        )

    def _is_followed(self, path: str) -> bool:
        return folder_of(path) in self._folders and (is_reachable(path) or path == NOTES_FOLDER)

    def _changes_the_list(self, event: tuple[watchfiles.Change, str]) -> bool:
        change, path = event
        if path.rpartition("/")[2] == ".gitignore":
            return folder_of(path) in self._folders
        # Which files come with a lone one depends on its text.
        if self.folder.only_file:
            return self._is_followed(path) or not path
        is_added = change == watchfiles.Change.added and self._is_followed(path)
        return (is_added and os.path.isdir(self.folder.root / path)) or not path  # noqa: PTH112

    def _list_again(self, touched: set[str]) -> None:
        with self._lock:
            files, self._folders = self._list()
            changed = {
                path
                for path in files.keys() | self.files.keys()
                if path in touched or files.get(path) != self.files.get(path)
            }
            self._record({path: files.get(path) for path in changed})

    def _list(self) -> Listing:
        visible, notes = self.folder.listing(), self.folder.listing(notes=True)
        return Listing(visible.files | notes.files, visible.folders | notes.folders)

    def _record(self, news: dict[str, Entry | None]) -> None:
        for path, entry in news.items():
            if entry:
                self.files[path] = entry
            else:
                self.files.pop(path, None)
        if news:
            self._tell(news)
