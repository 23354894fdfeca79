"""Where the sign-in pages differ from allauth's own."""

from typing import Any

from allauth.account import views as allauth
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

SIGN_IN_HINT = "sign_in_hint"


def ask_for_password(
    request: HttpRequest, email: str, reason: str, next_url: str | None = None
) -> HttpResponse:
    """Leads to the sign-in page, with the address filled in and the reason shown."""
    request.session[SIGN_IN_HINT] = email
    messages.info(request, reason)
    return redirect_to_login(next_url or settings.LOGIN_REDIRECT_URL)


def reset_password(request: HttpRequest) -> Any:
    if not settings.MAIL_ENABLED:
        return render(request, "accounts/no_mail.html")
    return allauth.password_reset(request)
