"""Does once, ahead of the first run, what would make that run slow."""

from ..endpoints import Provider
from . import conversation, http, rewrite, session  # noqa: F401


def rehearse(provider: Provider) -> None:
    http.tls_context()
    conversation.tool_definitions()
    session.library_of(provider)
