"""Reads and changes the files of one opened folder, and no others."""

import errno
import hashlib
import os
import stat
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from send2trash import send2trash

from . import disk
from .errors import Conflict, FolderError, OutOfReach, explaining
from .listing import Listing, ignored_among, list_folder
from .paths import NOTES_FOLDER, is_reachable

MAX_READ_BYTES = 128 * 1024 * 1024
WRITES_AT_ONCE = 8

# One change of names at a time, as opened folders may overlap.
_changing = threading.RLock()


def version_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Write(NamedTuple):
    path: str
    content: bytes
    seen: str | None
    """The version that the file must still have. With None, there must be no file."""


class Folder:
    """`root` has no symbolic link in it. `secrets` is the data folder, which may lie inside."""

    only_file: str | None = None

    def __init__(self, root: Path, secrets: Path) -> None:
        self.root, self.secrets, self.name = root, secrets, root.name or str(root)
        # The page undoes a deletion by writing the same bytes, and a private file must come back private.
        self._modes_of_deleted: dict[tuple[str, str], int] = {}

    def listing(self, notes: bool = False) -> Listing:
        self.check_present()
        with explaining(self.name, "listed"):
            return list_folder(self.root, self.secrets, notes)

    def ignored_among(self, paths: Iterable[str]) -> set[str]:
        return ignored_among(self.root, paths)

    def check_present(self) -> None:
        """Its files are not reported as deleted when, say, its disk is unplugged."""
        if not os.path.isdir(self.root) or os.path.realpath(self.root) != str(self.root):  # noqa: PTH112
            raise FolderError(f"The folder {self.root} is gone: moved, deleted or on a disk that is away.")

    def locate(self, path: str) -> Path:
        self.check_present()
        if not is_reachable(path) or (os.name == "nt" and ":" in path):
            raise OutOfReach(f"“{path}” is hidden, or is not a path inside the folder.")
        place = self.root / path
        if Path(os.path.realpath(place)) != place:
            raise OutOfReach(f"“{path}” goes through a symbolic link, which is no part of the folder.")
        if _is_within(place, self.secrets):
            raise OutOfReach(f"“{path}” is part of TablaCognita's own data.")
        return place

    def read(self, path: str) -> bytes | None:
        with explaining(path, "read"):
            if not (file := disk.open_file(self.locate(path))):
                return None
            with file:
                if os.fstat(file.fileno()).st_size > MAX_READ_BYTES:
                    raise FolderError(f"“{path}” is over {MAX_READ_BYTES >> 20} MiB, too large to read.")
                return file.read()

    def write(self, path: str, content: bytes, seen: str | None) -> None:
        """Only if the file still has the version `seen` or, with None, if there is none."""
        disk.sync_folder(self._write(Write(path, content, seen)).parent)

    def write_several(self, writes: list[Write]) -> list[FolderError | None]:
        """Gives each one's failure. They wait for the disk side by side, and each folder does so once."""

        def attempt(write: Write) -> Path | FolderError:
            try:
                return self._write(write)
            except FolderError as error:
                return error

        with ThreadPoolExecutor(WRITES_AT_ONCE) as pool:
            outcomes = list(pool.map(attempt, writes))
            list(pool.map(disk.sync_folder, {each.parent for each in outcomes if isinstance(each, Path)}))
        return [None if isinstance(each, Path) else each for each in outcomes]

    def move(self, path: str, to: str) -> None:
        source, target = self.locate(path), self.locate(to)
        with explaining(path, "moved"), _changing:
            if not source.is_file():
                raise Conflict(f"“{path}” is no longer there.")
            self._place(source, target, to)
            self._remove_empty_folders(source)
        for folder in {source.parent, target.parent}:
            disk.sync_folder(folder)

    def move_folder(self, path: str, to: str) -> None:
        """In one step, with all that is hidden or ignored in it. It replaces only an empty folder."""
        source, target = self.locate(path), self.locate(to)
        if _is_within(self.secrets, source):
            raise OutOfReach(f"“{path}” holds TablaCognita's own data.")
        if target.is_relative_to(source):
            raise FolderError(f"“{path}” can't go inside itself.")
        with explaining(path, "moved"), _changing:
            if not source.is_dir():
                raise Conflict(f"“{path}” is no longer there.")
            self._place(source, target, to, Path.rename)
            self._remove_empty_folders(source)
        for folder in {source.parent, target.parent}:
            disk.sync_folder(folder)

    def remove(self, path: str) -> None:
        place = self.locate(path)
        with explaining(path, "deleted"), _changing:
            if place.is_file():
                with suppress(OSError), place.open("rb") as file:
                    version = hashlib.file_digest(file, "sha256").hexdigest()
                    self._modes_of_deleted[path, version] = stat.S_IMODE(place.stat().st_mode)
                # A note goes with every decision, and a file in the bin for each would bury the writer's own.
                if path.startswith(f"{NOTES_FOLDER}/"):
                    place.unlink(missing_ok=True)
                else:
                    with explaining(path, "moved to the system's bin"):
                        send2trash(place)
                self._remove_empty_folders(place)
        disk.sync_folder(place.parent)

    def _write(self, write: Write) -> Path:
        path, content, seen = write
        place = self.locate(path)
        with explaining(path, "saved"):
            if seen is None:
                self._create(place, path, content)
            else:
                self._replace(place, path, content, seen)
        return place

    def _create(self, place: Path, path: str, content: bytes) -> None:
        with _changing:
            nearest = next(folder for folder in place.parents if folder.is_dir())
            with disk.drafted(content, nearest, replacing=None) as draft:
                if mode := self._modes_of_deleted.pop((path, version_of(content)), None):
                    draft.set_mode(mode)
                self._place(draft.named(), place, path)

    def _place(
        self,
        source: Path,
        target: Path,
        path: str,
        rename: Callable[[Path, Path], object] = disk.rename_without_replacing,
    ) -> None:
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            rename(source, target)
        except OSError as error:
            if error.errno in (errno.EEXIST, errno.ENOTDIR, errno.ENOTEMPTY):
                raise Conflict(
                    f"There is already a “{path}”, or a file named as one of its folders."
                ) from None
            self._remove_empty_folders(target)
            raise

    def _replace(self, place: Path, path: str, content: bytes, seen: str) -> None:
        changed = Conflict(f"“{path}” has changed meanwhile.")
        if not (old := disk.open_file(place)):
            raise changed
        with old:
            if version_of(_whole(old)) != seen:
                raise changed
            # Renaming would get past this, and root may write anything.
            if not (os.fstat(old.fileno()).st_mode & 0o222 and os.access(place, os.W_OK)):
                raise FolderError(f"“{path}” could not be saved, because it is read-only.")
            with disk.drafted(content, place.parent, replacing=place) as draft, _changing:
                disk.wait_for_writers(old)
                # Again, as writing the draft took time.
                if version_of(_whole(old)) != seen or not _is_at(old, place):
                    raise changed
                if os.name == "nt":
                    old.close()  # Windows replaces no file that anyone has open.
                draft.named().replace(place)
                if old.closed:
                    return
                # Another program may have opened the old file in that last instant. Its text goes back.
                disk.wait_for_writers(old)
                if version_of(theirs := _whole(old)) != seen:
                    self._put_back(place, path, theirs, version_of(content))
                    raise changed

    def _put_back(self, place: Path, path: str, theirs: bytes, ours: str) -> None:
        try:
            self._replace(place, path, theirs, ours)
        except Conflict:
            # The file has been changed yet again, so each version has something that the other lacks.
            self._create(place.with_stem(f"{place.stem} (conflict {version_of(theirs)[:8]})"), path, theirs)

    def _remove_empty_folders(self, place: Path) -> None:
        with suppress(OSError):
            for folder in place.relative_to(self.root).parents[:-1]:
                (self.root / folder).rmdir()


def _is_within(place: Path, folder: Path) -> bool:
    """In any letter case, since the disk may not care."""
    return Path(str(place).casefold()).is_relative_to(str(folder).casefold())


def _whole(file: BinaryIO) -> bytes:
    file.seek(0)
    return file.read()


def _is_at(file: BinaryIO, place: Path) -> bool:
    try:
        return os.path.samestat(os.fstat(file.fileno()), place.lstat())
    except FileNotFoundError:
        return False
