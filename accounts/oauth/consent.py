"""The page on which a writer lets a client in."""

from typing import Any
from urllib.parse import parse_qs, urlsplit

from allauth.core.internal.httpkit import add_query_params
from allauth.idp.oidc.views import AuthorizationView
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from ..http import LOOPBACK_HOSTS, public_origin
from . import is_well_formed, without_unknown_scopes


class Consent(AuthorizationView):
    def _login_required(self, request: HttpRequest) -> None:
        """`authorize` has seen to that. This ignores `prompt`, so no client can skip the question."""

    def get(self, request: HttpRequest) -> Any:
        if not is_well_formed(request.GET):
            return _refusal(request, "Its request is malformed.")
        if request.GET.get("response_type") != "code" or not request.GET.get("code_challenge"):
            return _refusal(request, "It must use the authorization code flow with PKCE.")
        # allauth reads the parameters from the address.
        request.META["QUERY_STRING"] = without_unknown_scopes(request.GET).urlencode()
        response = super().get(request)
        # Anyone can register an address, so nobody is sent to one without having seen it (RFC 9700, 4.11.2).
        query = parse_qs(urlsplit(response.get("Location", "")).query)
        if "error" in query:
            return _refusal(request, f"Its request was refused: {query['error'][-1]}.")
        return response

    def post(self, request: HttpRequest) -> Any:
        if not request.POST.get("request"):
            return _refusal(request, "It must open this page with GET.")
        response = super().post(request)
        if "Location" in response:
            response["Location"] = add_query_params(response["Location"], {"iss": public_origin(request)})
        return response

    def get_context_data(self, **kwargs: Any) -> Any:
        context = super().get_context_data(**kwargs)
        context["destination"] = _destination(self._request_info["redirect_uri"])
        context["publisher"] = urlsplit(context["client"].id).hostname
        return context


authorize = never_cache(login_required(Consent.as_view()))


def _destination(redirect_uri: str) -> str:
    parts = urlsplit(redirect_uri)
    if parts.scheme not in ("http", "https"):
        return f"The app on this computer that opens {parts.scheme}: links"
    return "An app on this computer" if parts.hostname in LOOPBACK_HOSTS else str(parts.hostname)


def _refusal(request: HttpRequest, description: str) -> HttpResponse:
    return render(request, "idp/oidc/error.html", {"error": {"description": description}}, status=400)
