"""Which folders are open. Each is a small file in the data folder, which only the command line writes."""

import hashlib
import os
import re
from pathlib import Path

from click import ClickException

from .paths import DOCUMENT_ENDINGS, is_reachable

ID = re.compile("(folder|file)-[0-9a-f]{20}")
# The page makes a new document of a Word file.
ENDINGS = (*DOCUMENT_ENDINGS, ".docx")


class OpenedFolders:
    def __init__(self, data_folder: Path) -> None:
        self.data_folder = data_folder.resolve()
        self._records = data_folder / "folders"

    def open(self, path: Path) -> str:
        """Gives its ID, which is always the same for a path, so a browser finds its history there again."""
        path = path.resolve()
        if path.is_relative_to(self.data_folder):
            raise ClickException(f"{path} is part of TablaCognita's own data, which holds its secrets.")
        if not path.is_dir() and not (path.name.lower().endswith(ENDINGS) and is_reachable(path.name)):
            endings = ", ".join(ENDINGS)
            raise ClickException(f"{path} is not a folder, nor a visible file that ends in {endings}.")
        folder_id = _id("folder" if path.is_dir() else "file", path)
        self._records.mkdir(mode=0o700, exist_ok=True)
        if self.path_of(folder_id) != path:
            (self._records / folder_id).write_bytes(os.fsencode(path))
        return folder_id

    def close(self, path: Path) -> bool:
        """Whether it was open. It need not exist any more."""
        records = [self._records / _id(kind, path.resolve()) for kind in ("folder", "file")]
        found = [record for record in records if record.exists()]
        for record in found:
            record.unlink()
        return bool(found)

    def path_of(self, folder_id: str) -> Path | None:
        record = self._records / folder_id
        if not (ID.fullmatch(folder_id) and record.exists()):
            return None
        path = Path(os.fsdecode(record.read_bytes()))
        # A record that was only half written would name some other folder.
        return path if folder_id == _id(folder_id.partition("-")[0], path) else None


def _id(kind: str, path: Path) -> str:
    return f"{kind}-{hashlib.sha256(os.fsencode(path)).hexdigest()[:20]}"
