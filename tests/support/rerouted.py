"""The `tablacognita` command in a process that has every provider at a scripted model."""

import json
import sys

from assistant.endpoints import ADDRESSES

from .ports import reserved_port
from .server import Server

PROGRAM = """
import json, sys
from assistant.endpoints import ADDRESSES
ADDRESSES.update(json.loads(sys.argv.pop(1)))
from tablacognita.cli import main
main()
"""


def rerouted_server(folder, model, command="serve", env=None):
    """Not yet started. The model is also the operator's."""
    port, addresses = (
        reserved_port(),
        json.dumps({provider: model.address(provider) for provider in ADDRESSES}),
    )
    arguments = [sys.executable, "-c", PROGRAM, addresses, command, f"--port={port}"]
    return Server(folder, model.variables | (env or {}), arguments, port)
