from typing import Any

from billing.models import Membership
from tablacognita.management.base import StripeCommand


class Command(StripeCommand):
    help = "Asks Stripe about every customer, and corrects the plans whose webhooks were missed."

    def handle(self, **_: Any) -> None:
        from billing.payments.subscriptions import refresh

        customers = list(Membership.objects.exclude(customer_id="").values_list("customer_id", flat=True))
        corrected = sum(refresh(customer) for customer in customers)
        self.stdout.write(f"Customers checked: {len(customers)}. Corrected: {corrected}.")
