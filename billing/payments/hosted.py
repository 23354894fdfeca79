"""The addresses of Stripe's own pages. Opening one never changes a plan: only webhooks do."""

import stripe
from django.db import transaction

from accounts.models import User
from billing.models import Membership

from . import catalog
from .subscriptions import is_missing, subscriptions_of


def checkout_url(user: User, back: str) -> str:
    """One open Checkout for each account, however often it is asked for, and none once it has paid."""
    price = catalog.price_id()
    customer = _customer_id(user)
    with transaction.atomic():
        Membership.objects.select_for_update().get(user=user)
        # In this order, so that a Checkout that completes meanwhile is seen by one of the two.
        sessions = stripe.checkout.Session.list(customer=customer, status="open").data
        if any(found.status in Membership.OPEN_STATUSES for found in subscriptions_of(customer)):
            return portal_url(customer, back)
        return str((sessions[0] if sessions else _new_checkout(customer, price, back)).url)


def portal_url(customer: str, back: str) -> str:
    return stripe.billing_portal.Session.create(
        customer=customer, configuration=catalog.portal_id(), return_url=back
    ).url


def _new_checkout(customer: str, price: str, back: str) -> stripe.checkout.Session:
    return stripe.checkout.Session.create(
        mode="subscription",
        customer=customer,
        line_items=[{"price": price, "quantity": 1}],
        success_url=back,
        cancel_url=back,
    )


@transaction.atomic
def _customer_id(user: User) -> str:
    """Committed before a Checkout exists, so that no payment can belong to a customer we forgot."""
    membership, _ = Membership.objects.select_for_update().get_or_create(user=user)
    if not (membership.customer_id and _exists(membership.customer_id)):
        membership.customer_id = stripe.Customer.create(
            email=user.email, metadata={"account": str(user.pk)}
        ).id
        membership.save()
    return membership.customer_id


def _exists(customer_id: str) -> bool:
    try:
        return not getattr(stripe.Customer.retrieve(customer_id), "deleted", False)
    except stripe.InvalidRequestError as error:
        if is_missing(error):
            return False
        raise
