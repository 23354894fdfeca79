"""Plans and Stripe."""

from typing import Literal

from pydantic import Field

from .environment import Variables, env


class _Billing(Variables):
    default_plan: Literal["free", "pro"] = "free"
    stripe_secret_key: str = Field("", pattern=r"^([sr]k_(test|live)_\w{24,})?$")
    stripe_api_host: str = ""
    """The address of the tests' stand-in for Stripe."""


_billing = _Billing()

DEFAULT_PLAN = _billing.default_plan
STRIPE_ENABLED = bool(_billing.stripe_secret_key) and not env.standalone
BILLING_APPS = ["billing", *(["billing.payments", "djstripe"] if STRIPE_ENABLED else [])]

STRIPE_SECRET_KEY = _billing.stripe_secret_key
STRIPE_LIVE_MODE = "_live_" in STRIPE_SECRET_KEY
DJSTRIPE_FOREIGN_KEY_TO_FIELD = "id"
DJSTRIPE_WEBHOOK_EVENT_CALLBACK = "billing.payments.webhooks.follow_subscription"
if _billing.stripe_api_host:
    STRIPE_API_HOST = _billing.stripe_api_host
