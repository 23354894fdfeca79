"""The few files of the configured sentence model, from a folder or else the hub."""

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from threading import Lock

from django.conf import settings

_fetching = Lock()


@dataclass(frozen=True)
class Model:
    id: str
    """Changes with the content of the files."""
    files: dict[str, Path]
    """By the names that browsers ask for."""


def configured_model() -> Model:
    """Downloads the model the first time. A failure is not remembered, so the next request tries again."""
    with _fetching:
        return _model(settings.EMBEDDING_MODEL, settings.EMBEDDING_WEIGHTS, settings.DATA_DIR / "models")


@cache
def _model(name: str, weights: str, downloads: Path) -> Model:
    paths = {"model.onnx": weights} | {file: file for file in ("tokenizer.json", "tokenizer_config.json")}
    folder = Path(name)
    files = {
        served: folder / path if folder.is_dir() else _from_hub(name, path, downloads)
        for served, path in paths.items()
    }
    return Model(hashlib.sha256(b"".join(map(_digest, files.values()))).hexdigest()[:16], files)


def _from_hub(repository: str, path: str, downloads: Path) -> Path:
    # Slow to import, and most servers never need it.
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    kept = try_to_load_from_cache(repository, path, cache_dir=downloads)
    return Path(kept if isinstance(kept, str) else hf_hub_download(repository, path, cache_dir=downloads))


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
