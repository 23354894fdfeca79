from typing import Any

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from accounts.browser import ACCOUNT_HEADER, tell_tabs
from accounts.http import public_origin

from .built import DIST, manifest
from .cloud.config import providers_for_page
from .policy import editor_policy

# Set on the one request with which a link lets a browser into standalone.
KEY_TO_GIVE = "tablacognita.key"


@require_safe
@never_cache
@ensure_csrf_cookie
@editor_policy
def page(request: HttpRequest) -> HttpResponse:
    if not (settings.STANDALONE or request.user.is_authenticated):
        return redirect_to_login(request.get_full_path())
    config: dict[str, Any] = {
        "accountId": "standalone" if settings.STANDALONE else str(request.user.pk),
        "standalone": settings.STANDALONE,
        "address": public_origin(request),
        "release": manifest()["release"],
        "cloud": providers_for_page(),
    }
    if settings.ASSISTANT_MODEL:
        # Not at the top, where it would slow the start of a server that has no model.
        from assistant.operators_model import endpoint, offer_of

        config["assistant"] = offer_of(endpoint()).model_dump()
    if KEY_TO_GIVE in request.META:
        config["key"] = request.META[KEY_TO_GIVE]
    if not settings.STANDALONE:
        tell_tabs(request, config["accountId"])
    response = render(request, "editor/page.html", {"config": config})
    # For the service worker, which keeps this page for offline use.
    response[ACCOUNT_HEADER] = config["accountId"]
    response["TablaCognita-Release"] = config["release"]
    return response


@require_safe
@cache_control(no_cache=True)
def service_worker(request: HttpRequest) -> HttpResponse:
    """Not a static file, because a service worker controls only the addresses below its own."""
    return HttpResponse((DIST / "service-worker.js").read_bytes(), content_type="text/javascript")
