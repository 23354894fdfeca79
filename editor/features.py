"""A package under `editor` joins the page by having a `urls` module, a `page` module, or both."""

from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from django.http import HttpRequest


@cache
def feature_modules(name: str) -> list[ModuleType]:
    files = sorted(Path(__file__).parent.glob(f"*/{name}.py"))
    return [import_module(f"{__package__}.{file.parent.name}.{name}") for file in files]


def feature_config(request: HttpRequest) -> dict[str, Any]:
    """What each feature's `page.config(request)` tells the client."""
    return {key: value for page in feature_modules("page") for key, value in page.config(request).items()}
