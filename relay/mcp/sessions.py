"""Who is calling. An older client gives its name once, so its session ID carries the name, signed."""

import secrets
from functools import lru_cache
from typing import Any

from django.core import signing

UNNAMED = "Agent"
MAX_NAME_CHARACTERS = 80
SALT = "relay.mcp.session"


def client_name(client_info: Any) -> str:
    name = client_info.get("name") if isinstance(client_info, dict) else None
    if not isinstance(name, str):
        return UNNAMED
    return "".join(filter(str.isprintable, name[:MAX_NAME_CHARACTERS])).strip() or UNNAMED


def mint_session(name: str) -> str:
    return signing.dumps([name, secrets.token_hex(8)], salt=SALT)


@lru_cache(4096)
def name_in_session(session_id: str) -> str | None:
    try:
        return str(signing.loads(session_id, salt=SALT)[0])
    except signing.BadSignature:
        return None
