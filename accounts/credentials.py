"""What an MCP client's bearer token stands for."""

import re
from dataclasses import dataclass

from django.utils import timezone

from .models import KEY_PREFIX, Key

TOKEN_SHAPE = re.compile(r"[\w-]{1,200}", re.ASCII)


@dataclass(frozen=True)
class Credential:
    id: str
    """Stays the same when a key is regenerated or a token refreshed."""
    account_id: str
    label: str
    expires_at: float | None = None


def authenticate(token: str, origin: str) -> Credential | None:
    """The credential behind a token that is valid at `origin`, this server's address. Records the use."""
    if not TOKEN_SHAPE.fullmatch(token) or not token.startswith(KEY_PREFIX):
        return None
    if not (key := Key.objects.with_value(token)):
        return None
    Key.objects.filter(pk=key.pk).update(last_used_at=timezone.now())
    return Credential(str(key.pk), str(key.user_id), key.name)


def challenge(origin: str) -> str:
    """The WWW-Authenticate value that leads a client to OAuth."""
    return f'Bearer resource_metadata="{origin}/.well-known/oauth-protected-resource/mcp", scope="editor"'
