"""Derives the client's types and the tool reference from the declarations."""

import sys
from pathlib import Path


def write_or_check(path: Path, text: str) -> None:
    if "--check" not in sys.argv:
        path.write_text(text, encoding="utf-8")
    elif path.read_text(encoding="utf-8") != text:
        sys.exit(f"{path} is stale: run `make generate`")
