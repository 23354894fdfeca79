from typing import Any

from django import template

from editor.built import manifest

register = template.Library()


@register.inclusion_tag("editor/bundle.html")
def bundle(name: str) -> Any:
    """The tags that load one entry of the built client."""
    return manifest()["pages"][name]
