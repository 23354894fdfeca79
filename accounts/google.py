"""Sign-in with Google."""

from typing import Any

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from django.conf import settings
from django.http import Http404, HttpRequest
from django.shortcuts import render
from django.utils.module_loading import import_string
from django.views.decorators.http import require_GET, require_POST

from .models import User
from .views import ask_for_password


class GoogleAdapter(DefaultSocialAccountAdapter):
    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        """Never links: whoever made an account with this address need not be whom Google vouches for."""
        sociallogin.state["process"] = "login"
        if sociallogin.is_existing:
            return
        email = next((address.email for address in sociallogin.email_addresses if address.verified), None)
        if not email:
            context = {"reason": "Google has not verified this account’s email address."}
            raise ImmediateHttpResponse(
                render(request, "socialaccount/authentication_error.html", context, status=403)
            )
        if User.objects.filter(email__iexact=email).exists():
            reason = "This address already has an account, which is not linked to Google. Enter its password."
            raise ImmediateHttpResponse(
                ask_for_password(request, email, reason, sociallogin.state.get("next"))
            )


@require_POST
def login(request: HttpRequest) -> Any:
    return _provider_view("oauth2_login")(request)


@require_GET
def callback(request: HttpRequest) -> Any:
    return _provider_view("oauth2_callback")(request)


def _provider_view(name: str) -> Any:
    if not settings.GOOGLE_SIGN_IN:
        raise Http404
    return import_string(f"allauth.socialaccount.providers.google.views.{name}")
