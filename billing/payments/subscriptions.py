"""Makes an account's plan agree with Stripe."""

from datetime import UTC, datetime

import stripe
from django.db import transaction
from djstripe import models as mirror

from accounts.signals import DeletionRefused
from billing.models import Membership


@transaction.atomic
def refresh(customer_id: str) -> bool:
    """Whether anything had to change.

    An event only says whom to ask about, so its age and order don't matter. Asking under the row's lock
    keeps an older answer from overwriting a newer one.
    """
    membership = Membership.objects.select_for_update().filter(customer_id=customer_id).first()
    if not membership:
        return False
    before = (membership.status, membership.period_end, membership.renews)
    after = _terms(max(subscriptions_of(customer_id), key=_relevance, default=None))
    if after != before:
        membership.status, membership.period_end, membership.renews = after
        membership.save()
    return after != before


def subscriptions_of(customer_id: str) -> list[stripe.Subscription]:
    try:
        return list(stripe.Subscription.list(customer=customer_id, status="all").auto_paging_iter())
    except stripe.InvalidRequestError as error:
        if is_missing(error):
            return []
        raise


def end(customer_id: str) -> None:
    """Deleting a customer cancels its subscriptions at once, and removes its cards."""
    try:
        for session in stripe.checkout.Session.list(customer=customer_id, status="open").auto_paging_iter():
            session.expire()
        stripe.Customer.delete(customer_id)
    except stripe.StripeError as error:
        if not is_missing(error):
            raise DeletionRefused("Stripe could not end the subscription. Try again later.") from error
    mirror.Customer.objects.filter(id=customer_id).delete()


def is_missing(error: stripe.StripeError) -> bool:
    """As a customer is that was made in test mode, once the key is a live one."""
    return error.code == "resource_missing"


def _relevance(subscription: stripe.Subscription) -> tuple[bool, bool, int]:
    status = subscription.status
    return status in Membership.PAID_STATUSES, status in Membership.OPEN_STATUSES, subscription.created


def _terms(subscription: stripe.Subscription | None) -> tuple[str, datetime | None, bool]:
    if subscription is None:
        return "", None, False
    # The Customer Portal may cancel through either field.
    ending = subscription.ended_at or subscription.cancel_at
    period_end = ending or subscription["items"].data[0].current_period_end
    renews = not (ending or subscription.cancel_at_period_end)
    return subscription.status, datetime.fromtimestamp(period_end, UTC), renews
