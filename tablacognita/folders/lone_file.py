"""A file that was opened by itself. Its pictures and its notes come with it, and none of its neighbours."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from .errors import FolderError, OutOfReach
from .folder import Folder, Write
from .listing import Listing, entry_at
from .paths import NOTES_FOLDER, PICTURE_ENDINGS, folder_of, is_picture

PICTURE_ENDING = re.compile("|".join(map(re.escape, PICTURE_ENDINGS)), re.IGNORECASE)
# What may stand before an address, in Markdown, a wiki link or HTML.
BEFORE_ADDRESS = re.compile(r"""[(<\["'=\s]""")
MAX_ADDRESS_CHARACTERS = 300


class LoneFile(Folder):
    only_file: str

    def __init__(self, file: Path, secrets: Path) -> None:
        super().__init__(file.parent, secrets)
        self.name = self.only_file = file.name

    def listing(self, notes: bool = False) -> Listing:
        if notes:
            files, folders = super().listing(notes)
            return Listing({path: entry for path, entry in files.items() if self._is_own(path)}, folders)
        self.check_present()
        files = {}
        for path in [self.only_file, *self._possible_pictures()]:
            with suppress(OutOfReach):
                if entry := entry_at(self.root / path):
                    self.locate(path)
                    files[path] = entry
        return Listing(files, {"", *map(folder_of, files)})

    def ignored_among(self, paths: Iterable[str]) -> set[str]:
        return set()

    def locate(self, path: str) -> Path:
        """Any picture, as the page shows one before the link to it is saved. Agents read no pictures."""
        if not (self._is_own(path) or is_picture(path)):
            raise self._refusal(path)
        return super().locate(path)

    def _write(self, write: Write) -> Path:
        if write.seen is not None and not self._is_own(write.path):
            raise self._refusal(write.path)
        return super()._write(write)

    def move(self, path: str, to: str) -> None:
        raise self._refusal(to)

    def move_folder(self, path: str, to: str) -> None:
        raise self._refusal(to)

    def remove(self, path: str) -> None:
        if not self._is_own(path):
            raise self._refusal(path)
        super().remove(path)

    def _is_own(self, path: str) -> bool:
        return path == self.only_file or folder_of(path) == f"{NOTES_FOLDER}/notes/{self.only_file}"

    def _refusal(self, path: str) -> OutOfReach:
        return OutOfReach(
            f"Only “{self.name}” was opened. For “{path}”, run “tablacognita open” on its folder."
        )

    def _possible_pictures(self) -> set[str]:
        """Every stretch of the text that could be a picture's path. The disk tells which are."""
        try:
            text = (self.read(self.only_file) or b"").decode(errors="replace")
        except FolderError:
            return set()
        paths = set()
        for ending in PICTURE_ENDING.finditer(text):
            before = text[max(0, ending.end() - MAX_ADDRESS_CHARACTERS) : ending.end()].rpartition("\n")[2]
            for start in BEFORE_ADDRESS.finditer(before):
                address = before[start.end() :].removeprefix("./")
                paths |= {address, unquote(address)}
        return paths
