"""MCP on standard input and output, passed message by message to a server's HTTP endpoint.

Nothing is interpreted that need not be, so the client and the server agree on the protocol revision
themselves. Neither Django nor the SDK is imported: together they would add a second to every launch.
"""

from .forwarder import forward
from .upstream import Upstream

__all__ = ["Upstream", "forward"]
