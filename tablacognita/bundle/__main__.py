"""Writes the bundle beside the wheel that `make wheel` built."""

from importlib.metadata import version
from pathlib import Path

from . import FILE_NAME, NAME, with_wheel

wheel = Path("dist", f"{NAME}-{version(NAME)}-py3-none-any.whl")
wheel.with_name(FILE_NAME).write_bytes(with_wheel(wheel))
