"""The endpoints that a client calls by itself, with no browser session."""

from collections.abc import Callable
from typing import Annotated, Any

from allauth.decorators import rate_limit
from allauth.idp.oidc import app_settings
from allauth.idp.oidc import views as oidc
from allauth.idp.oidc.models import Token
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.views.decorators.http import require_http_methods
from pydantic import BaseModel, Field, ValidationError

from ..http import View, public_origin
from . import GRANT_TYPES, SCOPE, is_well_formed, without_unknown_scopes


def endpoint(method: str) -> Callable[[View], View]:
    """Opens a view to pages of any origin, which is safe because it reads no cookie."""

    def decorate(view: View) -> View:
        @require_http_methods([method, "OPTIONS"])
        def respond(request: HttpRequest) -> HttpResponse:
            if request.method == "OPTIONS":
                response = HttpResponse(status=204)
            elif is_well_formed(request.POST):
                response = view(request)
            else:
                response = _error("invalid_request", "A parameter is malformed.")
            response["Access-Control-Allow-Origin"] = "*"
            response["Access-Control-Allow-Headers"] = "Authorization, Content-Type, MCP-Protocol-Version"
            return response

        return respond

    return decorate


@endpoint("GET")
def resource_metadata(request: HttpRequest) -> HttpResponse:
    """RFC 9728."""
    origin = public_origin(request)
    return JsonResponse(
        {
            "resource": f"{origin}/mcp",
            "resource_name": "TablaCognita",
            "authorization_servers": [origin],
            "scopes_supported": [SCOPE],
            "bearer_methods_supported": ["header"],
        }
    )


@endpoint("GET")
def server_metadata(request: HttpRequest) -> HttpResponse:
    """RFC 8414."""
    origin = public_origin(request)
    return JsonResponse(
        {
            "issuer": origin,
            "authorization_endpoint": origin + reverse("oauth_authorize"),
            "token_endpoint": origin + reverse("oauth_token"),
            "registration_endpoint": origin + reverse("oauth_register"),
            "revocation_endpoint": origin + reverse("oauth_revoke"),
            "scopes_supported": [scope for scope, _ in app_settings.SCOPE_CHOICES],
            "response_types_supported": ["code"],
            "grant_types_supported": GRANT_TYPES,
            "code_challenge_methods_supported": ["S256"],
            "token_endpoint_auth_methods_supported": app_settings.AUTH_METHODS,
            "revocation_endpoint_auth_methods_supported": app_settings.AUTH_METHODS,
            "authorization_response_iss_parameter_supported": True,
            "client_id_metadata_document_supported": app_settings.CIMD_ENABLED,
        }
    )


class Metadata(BaseModel):
    """All that is kept of a registration. Every client gets the one flow and the scopes there are."""

    client_name: Annotated[str, Field(pattern=r"^\P{Cc}*$")] | None = None
    redirect_uris: list[Annotated[str, Field(pattern="^[!-~]+$", max_length=1000)]] = Field(max_length=20)
    token_endpoint_auth_method: str | None = None


class Registration(oidc.ClientRegistrationView):
    metadata: dict[str, Any] = {}

    def _get_client_metadata(self) -> dict[str, Any]:
        return self.metadata | {"grant_types": GRANT_TYPES}


@endpoint("POST")
@rate_limit(action="register_client")
def register(request: HttpRequest) -> Any:
    if request.content_type != "application/json":
        return _error("invalid_client_metadata", "Send the metadata as application/json.")
    try:
        metadata = Metadata.model_validate_json(request.body)
    except ValidationError as error:
        fault = error.errors()[0]
        return _error("invalid_client_metadata", ": ".join(map(str, [*fault["loc"][:1], fault["msg"]])))
    return Registration.as_view(metadata=metadata.model_dump())(request)


@endpoint("POST")
def token(request: HttpRequest) -> Any:
    if request.POST.get("grant_type") not in GRANT_TYPES:
        return _error(
            "unsupported_grant_type", f"Send a form whose grant_type is {' or '.join(GRANT_TYPES)}."
        )
    # Each client leaves an expired token behind every hour.
    Token.objects.expired().delete()
    request.POST = without_unknown_scopes(request.POST)  # type: ignore[assignment]
    return oidc.token(request)


revoke = endpoint("POST")(oidc.revoke)


def _error(code: str, description: str) -> JsonResponse:
    return JsonResponse({"error": code, "error_description": description}, status=400)
