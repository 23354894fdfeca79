"""Each answers the Account panel with an address to go to, or an error to show."""

import logging
from collections.abc import Callable

import stripe
from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_POST

from accounts.http import SignedInRequest, panel_view, public_origin, refusal
from billing.models import Membership

from .catalog import NotSetUp
from .hosted import checkout_url, portal_url

logger = logging.getLogger(__name__)


@require_POST
@panel_view
def upgrade(request: SignedInRequest) -> JsonResponse:
    return _leave_for(request, lambda back: checkout_url(request.user, back))


@require_POST
@panel_view
def manage(request: SignedInRequest) -> JsonResponse:
    if not (customer := Membership.of(request.user).customer_id):
        return refusal("This account has no subscription.", 409)
    return _leave_for(request, lambda back: portal_url(customer, back))


def _leave_for(request: HttpRequest, page: Callable[[str], str]) -> JsonResponse:
    try:
        return JsonResponse({"url": page(f"{public_origin(request)}/#account")})
    except NotSetUp:
        return refusal("Payments are not ready: the operator has yet to run the setupstripe command.", 503)
    except stripe.StripeError as error:
        logger.error("stripe error=%s code=%s request=%s", type(error).__name__, error.code, error.request_id)
        return refusal("Stripe is not available. Nothing was charged. Try again in a minute.", 502)
