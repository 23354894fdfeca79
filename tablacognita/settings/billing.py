"""Plans and Stripe."""

from typing import Literal

from .environment import Variables


class _Billing(Variables):
    default_plan: Literal["free", "pro"] = "free"


_billing = _Billing()

DEFAULT_PLAN = _billing.default_plan
STRIPE_ENABLED = False
BILLING_APPS = ["billing"]
BILLING_MIDDLEWARE: list[str] = []
