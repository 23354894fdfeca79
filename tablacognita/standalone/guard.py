"""Keeps other sites away from the pages. The relay guards its own endpoint and socket."""

from collections.abc import Awaitable, Callable

from django.http import HttpRequest, HttpResponseBase, HttpResponseForbidden, HttpResponseRedirect
from django.http.request import split_domain_port
from django.utils.decorators import async_only_middleware

from . import HOST

Handler = Callable[[HttpRequest], Awaitable[HttpResponseBase]]


@async_only_middleware
def own_origin_only(get_response: Handler) -> Handler:
    async def guard(request: HttpRequest) -> HttpResponseBase:
        host = request.get_host()
        if request.headers.get("Origin") not in (None, f"http://{host}"):
            return HttpResponseForbidden("Other sites may not use this editor.", content_type="text/plain")
        domain, port = split_domain_port(host)
        if domain != HOST and request.path == "/":
            # Documents are stored by origin, so under a second name they would seem to be gone.
            return HttpResponseRedirect(f"http://{HOST}:{port or 80}{request.get_full_path()}")
        return await get_response(request)

    return guard
