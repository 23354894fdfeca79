"""The channel layer, limits and logs."""

import socket
from typing import Any, Literal

from pydantic import NonNegativeFloat

from .environment import Variables, env


class RelayVariables(Variables):
    rate_limit: NonNegativeFloat = 50
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"


_variables = RelayVariables()

RATE_LIMIT = _variables.rate_limit
# Standalone is one process, and the variable may have been set for another program.
REDIS_URL = "" if env.standalone else env.redis_url

# Left to itself, TCP takes a quarter of an hour to give up on a network that went silent.
_KEEPALIVE = {"TCP_KEEPIDLE": 3, "TCP_KEEPINTVL": 1, "TCP_KEEPCNT": 3, "TCP_USER_TIMEOUT": 5000}
_REDIS = {
    "address": REDIS_URL,
    "health_check_interval": 5,
    "socket_timeout": 5,
    "socket_connect_timeout": 5,
    "socket_keepalive": True,
    "socket_keepalive_options": {
        getattr(socket, name): value for name, value in _KEEPALIVE.items() if hasattr(socket, name)
    },
}
_REDIS_LAYER = {"BACKEND": "relay.layer.redis.RedisLayer", "CONFIG": {"host": _REDIS}}
_LOCAL_LAYER = {"BACKEND": "relay.layer.local.LocalLayer"}
CHANNEL_LAYERS: dict[str, Any] = {"default": _REDIS_LAYER if REDIS_URL else _LOCAL_LAYER}

# Far above a call's own limit, so that an oversized one gets an error and its connection stays up.
MAX_FRAME_BYTES = MAX_REQUEST_BYTES = 16 * 1024 * 1024

LOGGING: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "line": {
            "class": "logging.Formatter" if env.debug else "relay.common.logs.DiscreetFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s %(message)s",
        }
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        # Replaces Django's own handlers, which include error mail.
        "django": {"handlers": [], "level": "WARNING"},
        # Says which file made `runserver` restart.
        "django.utils.autoreload": {"level": "INFO"},
        # It logs a traceback every second while Redis is down, which the relay says once.
        "channels_redis": {"level": "CRITICAL"},
        **{app: {"level": _variables.log_level} for app in ("assistant", "relay", "billing", "accounts")},
    },
}
