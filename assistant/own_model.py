"""A model that the writer set up, and where this server lets it be."""

from typing import get_args

from django.conf import settings

from .endpoints import ADDRESSES, COMPANIES, Endpoint, Provider, check_address, check_key, host_of
from .protocol import OwnModel
from .run import RunFailed


def allowed_hosts() -> list[str] | None:
    """None for any. A hosted server would otherwise be every account's way into its own network."""
    return None if settings.STANDALONE else list(settings.ASSISTANT_HOSTS)


def allowed_providers() -> list[Provider]:
    if (hosts := allowed_hosts()) is None:
        return list(get_args(Provider))
    named = [provider for provider, address in ADDRESSES.items() if host_of(address) in hosts]
    return [*named, "compatible"] if hosts else []


def endpoint_of(own: OwnModel) -> Endpoint:
    """Raises RunFailed unless this server may call it."""
    try:
        url, key = check_address(ADDRESSES.get(own.provider) or own.url or ""), check_key(own.key)
    except ValueError as error:
        raise RunFailed(f"Check the model's set-up: {error}.", needs_setup=True) from None
    if (hosts := allowed_hosts()) is not None and host_of(url) not in hosts:
        others = f"It calls only {', '.join(hosts)}." if hosts else "It calls no writer's own model."
        advice = "For a model on your own computer, run “tablacognita listen” there."
        raise RunFailed(f"This server may not call {host_of(url)}. {others} {advice}", needs_setup=True)
    if own.provider in COMPANIES and not key:
        raise RunFailed(f"{COMPANIES[own.provider]} needs a key. Add yours.", needs_setup=True)
    return Endpoint(own.provider, url, own.model.strip(), key, timeout_seconds=settings.ASSISTANT_TIMEOUT)
