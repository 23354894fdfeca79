"""Plans and Stripe."""

BILLING_APPS = ["billing"]
BILLING_MIDDLEWARE: list[str] = []
