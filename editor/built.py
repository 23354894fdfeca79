"""What the client's build leaves for the server."""

import json
import re
from pathlib import Path
from typing import Any
from wsgiref.headers import Headers

DIST = Path(__file__).parent / "static/dist"
HASHED_FILE = re.compile(r"/dist/[^/]+-[0-9A-Z]{8}\.\w+$")


def manifest() -> Any:
    """`pages`, the files that each entry loads, and `release`, the address of the list of all files."""
    return json.loads((DIST / "manifest.json").read_bytes())


def cache_hashed_files(headers: Headers, path: str, url: str) -> None:
    """The build names a file after its content. ServeStatic's middleware recognises only Django's hashes."""
    if HASHED_FILE.search(url):
        headers["Cache-Control"] = "max-age=31536000, public, immutable"
