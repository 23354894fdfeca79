import os
from collections.abc import Awaitable, Callable

from django.conf import settings
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tablacognita.settings")
pages = get_asgi_application()

from assistant.asgi import with_assistant  # noqa: E402 (needs the apps loaded)
from relay.asgi import Relay  # noqa: E402

application: Callable[..., Awaitable[None]] = with_assistant(Relay(pages))

if settings.STANDALONE:
    from .folders.endpoint import WithFolders

    application = WithFolders(application)
