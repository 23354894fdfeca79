"""Ports for servers that must be told their port, or that keep it through a restart."""

import atexit
import socket
import sys

# Linux lets a server share the very address that is reserved. BSD and macOS share only a wildcard's port.
RESERVED_ADDRESS = "127.0.0.1" if sys.platform == "linux" else ""


def reserved_port():
    """A port that the system gives to nobody else while this process lives.

    It is bound and never listened on, so it refuses connections until a server that sets SO_REUSEADDR,
    as they all do, takes it by number.
    """
    holder = socket.socket()
    atexit.register(holder.close)
    holder.bind((RESERVED_ADDRESS, 0))
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    return holder.getsockname()[1]
