import httpx2
from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters, sensitive_variables
from django.views.decorators.http import require_POST

# Any other grant would let a user act as the operator's application.
GRANTS = {"authorization_code": "code", "refresh_token": "refresh_token"}


@require_POST
@never_cache
@sensitive_post_parameters()
@sensitive_variables()
def box_token(request: HttpRequest) -> HttpResponse:
    """Box has no PKCE and wants the client secret, so this adds it. Nothing is kept."""
    if not (settings.STANDALONE or request.user.is_authenticated):
        return JsonResponse({"error": "signed_out", "error_description": "Sign in again."}, status=403)
    grant = request.POST.get("grant_type", "")
    if grant not in GRANTS:
        return JsonResponse({"error": "unsupported_grant_type"}, status=400)
    box = settings.CLOUD_PROVIDERS["box"]
    form = {"grant_type": grant, GRANTS[grant]: request.POST.get(GRANTS[grant], "")}
    client = {"client_id": box["clientId"], "client_secret": settings.BOX_CLIENT_SECRET}
    try:
        answer = httpx2.post(box["token"], data=form | client, timeout=20)
    except httpx2.HTTPError:
        return JsonResponse({"error": "unreachable", "error_description": "Box did not answer."}, status=502)
    return HttpResponse(answer.content, status=answer.status_code, content_type="application/json")
