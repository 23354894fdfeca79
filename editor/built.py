"""What the client's build leaves for the server."""

import json
from pathlib import Path
from typing import Any

DIST = Path(__file__).parent / "static/dist"


def manifest() -> Any:
    """`pages`, the files that each entry loads, and `release`, the address of the list of all files."""
    return json.loads((DIST / "manifest.json").read_bytes())
