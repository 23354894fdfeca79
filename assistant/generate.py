"""Writes the protocol as TypeScript or, with `--check`, fails if that is stale."""

from pathlib import Path

from relay.protocol.generate import write_or_check
from relay.protocol.generate.typescript import Interfaces

from . import protocol


def render() -> str:
    types = Interfaces()
    unions = [
        f"export type {name} = {types.name(getattr(protocol, name))};\n"
        for name in ("Provider", "ToAssistant", "RunEvent", "FromAssistant")
    ]
    header = "// Generated from assistant/protocol.py by `make generate`.\n"
    return "\n".join([header, *unions, *types.declared.values()])


if __name__ == "__main__":
    write_or_check(Path("editor/client/src/protocol/generated-assistant.ts"), render())
