"""What the relay needs of Daphne that Daphne has no setting for."""

import io
from typing import Any

from django.conf import settings


class BoundedBody(io.BytesIO):
    """Keeps enough of an oversized body for the application to see that it is one."""

    def write(self, data: Any) -> int:
        return super().write(data) if self.tell() <= settings.MAX_REQUEST_BYTES else 0


def keep_bodies_in_memory() -> None:
    """Twisted spools a body of 100 kB or more to a temporary file, which would put a document on disk."""
    from daphne.http_protocol import WebRequest

    def got_length(request: Any, length: int | None) -> None:
        request.content = BoundedBody()

    WebRequest.gotLength = got_length
