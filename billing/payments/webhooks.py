"""Stripe's signed events, the only thing besides `reconcilestripe` that changes a paid plan."""

from typing import Any, Final
from uuid import UUID

import stripe
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST
from djstripe.event_handlers import djstripe_receiver
from djstripe.models import Event, WebhookEndpoint
from djstripe.views import ProcessWebhookView

from .subscriptions import refresh

# Payments, failures and cancellations all show as a change of the subscription.
EVENTS: Final = (
    "customer.subscription.created",
    "customer.subscription.updated",
    "customer.subscription.deleted",
    "customer.subscription.paused",
    "customer.subscription.resumed",
)


@csrf_exempt
@require_POST
def receive(request: HttpRequest, name: UUID) -> HttpResponse:
    """Verifies first, as dj-stripe stores forgeries, and with DEBUG lets the sender pick the secret."""
    endpoint = get_object_or_404(WebhookEndpoint, djstripe_uuid=name)
    signature = request.headers.get("Stripe-Signature", "")
    try:
        stripe.WebhookSignature.verify_header(
            request.body.decode(), signature, endpoint.secret, endpoint.djstripe_tolerance
        )
    except (stripe.SignatureVerificationError, UnicodeError, TypeError):  # The last is a non-ASCII header.
        return HttpResponseBadRequest("The signature is not Stripe's.")
    response: HttpResponse = ProcessWebhookView.as_view()(request, uuid=name)
    return response


@djstripe_receiver(EVENTS)
def follow_subscription(event: Event, **_: Any) -> None:
    refresh(event.data["object"]["customer"])
