"""Bundles (`.mcpb`) that Claude Desktop installs when they are opened. None holds a key."""

import io
import json
import sys
from importlib.metadata import metadata
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

NAME = "tablacognita"
FILE_NAME = f"{NAME}.mcpb"
HERE = Path(__file__).parent
PACKAGES = HERE.parents[1]
# Claude Desktop brings its own uv, which fetches Python and the dependencies.
BY_UV = ["run", "--directory", "${__dirname}", "main.py"]


def with_wheel(wheel: Path) -> bytes:
    """The whole of standalone, for a computer on which nothing is installed."""
    port = {"type": "number", "title": "Port", "description": "Where the editor listens", "default": 3000}
    launch = {"command": "uv", "args": [*BY_UV, "stdio", "--port", "${user_config.port}"]}
    files = {
        wheel.name: wheel.read_bytes(),
        "main.py": (HERE.parent / "__main__.py").read_bytes(),
        "pyproject.toml": _project(NAME) + f'[tool.uv.sources]\n{NAME} = {{ path = "{wheel.name}" }}\n',
    }
    return _packed("uv", launch, {"port": port}, files)


def for_standalone(port: int, data_folder: Path) -> bytes:
    """Starts this very installation, so it works on this computer only."""
    launch = {
        "command": sys.executable,
        "args": ["${__dirname}/main.py", "stdio", "--port", str(port)],
        "env": {"TABLACOGNITA_DATA_DIR": str(data_folder)},
    }
    return _packed("python", launch, {}, {"main.py": (HERE.parent / "__main__.py").read_bytes()})


def for_server(origin: str) -> bytes:
    """Only the forwarder, which needs none of the rest."""
    key = {
        "type": "string",
        "title": "Key",
        "description": f"From the Account panel at {origin}/",
        "sensitive": True,
        "required": True,
    }
    launch = {"command": "uv", "args": [*BY_UV, origin], "env": {"TABLACOGNITA_KEY": "${user_config.key}"}}
    files: dict[str, bytes | str] = {
        **{f"relay/stdio/{file.name}": file.read_bytes() for file in PACKAGES.glob("relay/stdio/*.py")},
        "relay/__init__.py": "",
        "main.py": (HERE / "forward.py").read_bytes(),
        "pyproject.toml": _project("httpx2>=2"),
    }
    return _packed("uv", launch, {"key": key}, files)


def _project(dependency: str) -> str:
    python = metadata(NAME)["Requires-Python"]
    return (
        f'[project]\nname = "{NAME}-bundle"\nversion = "0"\n'
        f'requires-python = "{python}"\ndependencies = ["{dependency}"]\n'
    )


def _packed(kind: str, launch: dict[str, Any], asks: dict[str, Any], files: dict[str, Any]) -> bytes:
    about = metadata(NAME)
    manifest = {
        "manifest_version": "0.4",
        "name": NAME,
        "display_name": "TablaCognita",
        "version": about["Version"],
        "description": about["Summary"],
        "author": {"name": "TablaCognita"},
        "license": about["License-Expression"],
        "server": {"type": kind, "entry_point": "main.py", "mcp_config": launch},
        "user_config": asks,
        "tools_generated": True,
        "prompts_generated": True,
    }
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as bundle:
        for name, content in {"manifest.json": json.dumps(manifest, indent=2), **files}.items():
            bundle.writestr(name, content)
    return buffer.getvalue()
