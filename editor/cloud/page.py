from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse


def config(request: HttpRequest) -> dict[str, Any]:
    providers = dict(settings.CLOUD_PROVIDERS)
    if "box" in providers:
        providers["box"] = providers["box"] | {"token": reverse("box_token")}
    return {"cloud": providers}
