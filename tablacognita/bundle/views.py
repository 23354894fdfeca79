from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.http import public_origin

from . import FILE_NAME, for_server, for_standalone


@require_safe
@never_cache
def download(request: HttpRequest) -> HttpResponse:
    origin = public_origin(request)
    port = urlsplit(origin).port or 80
    bundle = for_standalone(port, settings.DATA_DIR) if settings.STANDALONE else for_server(origin)
    response = HttpResponse(bundle, content_type="application/octet-stream")
    response["Content-Disposition"] = content_disposition_header(True, FILE_NAME) or ""
    return response
