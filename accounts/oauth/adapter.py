import re
import secrets
from typing import Any
from urllib.parse import urlsplit

from allauth.idp.oidc.adapter import DefaultOIDCAdapter
from allauth.idp.oidc.models import Client
from django.core.exceptions import ValidationError

from ..http import LOOPBACK_HOSTS, public_origin
from . import names_this_server

BROWSER_SCHEMES = {
    "",
    "about",
    "blob",
    "data",
    "file",
    "filesystem",
    "ftp",
    "javascript",
    "vbscript",
    "ws",
    "wss",
}


class OAuthAdapter(DefaultOIDCAdapter):
    def get_issuer(self) -> str:
        return public_origin(self.request)

    def generate_client_secret(self) -> str:
        # Clients percent-encode a secret for HTTP Basic, and allauth does not decode it.
        return secrets.token_urlsafe(32)

    def validate_resource_uris(self, *, uris: list[str], **kwargs: Any) -> None:
        if not all(names_this_server(uri, self.get_issuer()) for uri in uris):
            raise ValidationError("The resource is not this server.")

    def validate_client_registration(self, *, client: Client, **kwargs: Any) -> None:
        uris = client.get_redirect_uris()
        if not all(map(is_safe_redirect, uris)):
            raise ValidationError(
                "A redirect URI must use https, http on loopback or an app's own scheme, with no fragment."
            )
        # A desktop app listens on whichever port is free. allauth allows that where none was registered.
        portless = [re.sub(r"^(http://localhost):\d+", r"\1", uri) for uri in uris]
        client.set_redirect_uris(list(dict.fromkeys(uris + portless)))


def is_safe_redirect(uri: str) -> bool:
    parts = urlsplit(uri)
    if parts.fragment or "@" in parts.netloc:
        return False
    if parts.scheme == "http":
        return parts.hostname in LOOPBACK_HOSTS
    return bool(parts.hostname) if parts.scheme == "https" else parts.scheme not in BROWSER_SCHEMES
