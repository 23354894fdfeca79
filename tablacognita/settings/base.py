"""What every Django project needs."""

import secrets
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url

from accounts.owner import stored_secret
from tablacognita.data_folder import data_folder

from .accounts import ACCOUNT_APPS, ACCOUNT_MIDDLEWARE
from .billing import BILLING_APPS
from .editor import EDITOR_MIDDLEWARE
from .environment import env

_OPTIONS: dict[str, dict[str, Any]] = {
    "django.db.backends.sqlite3": {"transaction_mode": "IMMEDIATE", "timeout": 20},
    # Short waits, so that an outage is reported at once and its end is noticed as soon.
    "django.db.backends.postgresql": {
        "connect_timeout": 5,
        "tcp_user_timeout": 5000,
        "keepalives_idle": 3,
        "keepalives_interval": 1,
        "keepalives_count": 3,
        "pool": {"min_size": 1, "max_size": 8, "timeout": 5, "reconnect_timeout": 3},
    },
}


def _database(url: str) -> dict[str, Any]:
    database: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "db.sqlite3"}
    if url:
        database = dict(dj_database_url.parse(url, conn_health_checks=True))
    elif not database["NAME"].exists():
        # It holds sign-in sessions, and the data folder may be one that others can read.
        database["NAME"].touch(mode=0o600)
    defaults = _OPTIONS.get(database["ENGINE"], {})
    return database | {"OPTIONS": defaults | database.get("OPTIONS", {})}


_PACKAGE = Path(__file__).parents[1]
# Where `templates` and `static` are. A wheel has no top level of its own, so it carries them in this package.
BASE_DIR = _PACKAGE if (_PACKAGE / "templates").exists() else _PACKAGE.parent
DATA_DIR = data_folder()
PUBLIC_URL = env.public_url
STANDALONE = env.standalone
DEBUG = env.debug
SECRET_KEY = env.secret_key or stored_secret(DATA_DIR / "secret", secrets.token_urlsafe(50))
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", *filter(None, [urlsplit(PUBLIC_URL).hostname])]

DAPHNE_APP = "tablacognita.on_daphne.DaphneConfig"
INSTALLED_APPS = [
    "tablacognita",
    DAPHNE_APP,
    "editor",
    "assistant",
    "relay",
    *BILLING_APPS,
    *ACCOUNT_APPS,
    "servestatic",
    # Without discovery: the libraries' own admin pages would show tokens and secrets.
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    *(["tablacognita.standalone.guard.own_origin_only"] if STANDALONE else []),
    "django.middleware.security.SecurityMiddleware",
    *EDITOR_MIDDLEWARE,
    # After the static files, which are the same for everyone.
    *(["tablacognita.standalone.guard.owner_only"] if STANDALONE else []),
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    *ACCOUNT_MIDDLEWARE,
]
ROOT_URLCONF = "tablacognita.urls"
ASGI_APPLICATION = "tablacognita.asgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATICFILES_DIRS = [BASE_DIR / "static"]

DATABASES = {"default": _database(env.database_url)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
USE_I18N = False

if PUBLIC_URL.startswith("https:"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = ["^health$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    # HSTS for subdomains, and preloading, would bind hosts that are not ours.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
