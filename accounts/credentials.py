"""What an MCP client's bearer token stands for."""

import re
from dataclasses import dataclass

from allauth.idp.oidc.models import Token
from django.utils import timezone

from .models import Grant, Key
from .oauth import RESOURCE_METADATA_PATH, SCOPE, names_this_server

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
    if not TOKEN_SHAPE.fullmatch(token):
        return None
    if key := Key.objects.with_value(token):
        return _use(key)
    issued = Token.objects.lookup(Token.Type.ACCESS_TOKEN, token)
    if not issued or not issued.is_valid():
        return None
    if not all(names_this_server(resource, origin) for resource in issued.get_resources()):
        return None
    grant = Grant.objects.filter(user_id=issued.user_id, client_id=issued.client_id).first()
    return _use(grant, issued.expires_at.timestamp()) if grant else None


def challenge(origin: str) -> str:
    """The WWW-Authenticate value that leads a client to OAuth."""
    return f'Bearer resource_metadata="{origin}/{RESOURCE_METADATA_PATH}/mcp", scope="{SCOPE}"'


def _use(source: Key | Grant, expires_at: float | None = None) -> Credential:
    # Not save(), which would announce a change and could undo a concurrent one.
    type(source).objects.filter(pk=source.pk).update(last_used_at=timezone.now())
    return Credential(str(source.pk), str(source.user_id), source.name, expires_at)
