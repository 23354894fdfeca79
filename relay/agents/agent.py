"""An agent, and one request of its that is being served."""

import asyncio
import hashlib
from dataclasses import dataclass
from functools import lru_cache

from accounts.credentials import Credential

from ..protocol.errors import ToolError
from ..protocol.frames import Caller
from .tokens import Bearer


@dataclass(frozen=True)
class Agent:
    """A credential in one client. `caller.session` tells that client's windows apart."""

    credential: Credential
    id: str
    name: str
    caller: Caller
    takes_slot: bool = True
    """The assistant takes none. It has no token either: its calls end with the socket that asked for them."""


@lru_cache(4096)
def identify(credential: Credential, name: str, window: str) -> Agent:
    agent_id = f"agent_{_digest(credential.id, name)}"
    session = f"{agent_id}.{_digest(window)}" if window else agent_id
    return Agent(credential, agent_id, name, Caller(id=agent_id, session=session, name=name))


def _digest(*parts: str) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]


@dataclass(eq=False)
class OpenRequest:
    """A call or a stream. While it is being served, `end` brings its timeout forward to now."""

    agent: Agent
    bearer: Bearer
    request_id: str | int | None
    timeout: asyncio.Timeout | None = None
    ended_by: ToolError | None = None
    hears_progress: bool = False

    def allow(self, seconds: float) -> None:
        """Gives it this long from now."""
        if self.timeout and not self.ended_by:
            self.timeout.reschedule(asyncio.get_running_loop().time() + seconds)

    def end(self, reason: ToolError) -> None:
        if self.timeout and not (self.ended_by or self.timeout.expired()):
            self.ended_by = reason
            self.timeout.reschedule(0)
