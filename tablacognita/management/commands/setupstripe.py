from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from tablacognita.management.base import StripeCommand


class Command(StripeCommand):
    help = "Creates the Pro price, the Customer Portal's settings and the webhook endpoint. Safe to repeat."

    def handle(self, **_: Any) -> None:
        from billing.payments.catalog import set_up

        if not settings.PUBLIC_URL:
            raise CommandError("Set TABLACOGNITA_PUBLIC_URL first: Stripe sends its webhooks there.")
        for part, name in set_up().items():
            self.stdout.write(f"{part}: {name}")
