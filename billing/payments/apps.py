from django.apps import AppConfig
from django.conf import settings

TIMEOUT_SECONDS = 8


class PaymentsConfig(AppConfig):
    name = "billing.payments"

    def ready(self) -> None:
        import stripe
        from djstripe.models import Account

        from . import webhooks  # noqa: F401

        stripe.api_key = settings.STRIPE_SECRET_KEY
        stripe.enable_telemetry = False
        # Stripe is called while rows are locked, and by default would be waited for 80 seconds.
        stripe.default_http_client = stripe.RequestsClient(timeout=TIMEOUT_SECONDS)
        stripe.max_network_retries = 1
        # To tell Connect accounts apart, dj-stripe would copy the secret key into the database, and go on
        # using that copy after the key was replaced. We have one account.
        Account.get_or_retrieve_for_api_key = staticmethod(lambda api_key: None)
