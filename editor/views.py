from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from .features import feature_config
from .policy import editor_policy


@require_safe
@never_cache
@ensure_csrf_cookie
@editor_policy
def page(request: HttpRequest) -> HttpResponse:
    if not (settings.STANDALONE or request.user.is_authenticated):
        return redirect_to_login(request.get_full_path())
    config = {
        "accountId": "standalone" if settings.STANDALONE else str(request.user.pk),
        "standalone": settings.STANDALONE,
        "address": settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/"),
        **feature_config(request),
    }
    return render(request, "editor/page.html", {"config": config})
