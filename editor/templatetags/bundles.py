import json
from pathlib import Path
from typing import Any

from django import template

MANIFEST = Path(__file__).parent.parent / "static/dist/manifest.json"

register = template.Library()


@register.inclusion_tag("editor/bundle.html")
def bundle(name: str) -> Any:
    """The tags that load one entry of the built client."""
    return json.loads(MANIFEST.read_bytes())[name]
