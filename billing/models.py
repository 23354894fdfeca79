from django.conf import settings
from django.db import models


class Membership(models.Model):
    """Why an account has Pro, or had it. An account without one is Free."""

    # A failed payment keeps Pro for as long as Stripe goes on retrying it.
    PAID_STATUSES = ("active", "trialing", "past_due")

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True)
    granted = models.BooleanField("Pro granted by the operator", default=False)
    customer_id = models.CharField("Stripe customer", max_length=255, blank=True, db_index=True)
    status = models.CharField("subscription status", max_length=32, blank=True)
    period_end = models.DateTimeField("renews or ends", null=True, blank=True)
    renews = models.BooleanField(default=False)

    def __str__(self) -> str:
        return str(self.user)

    @property
    def subscribed(self) -> bool:
        return self.status in self.PAID_STATUSES

    @property
    def is_pro(self) -> bool:
        return self.granted or self.subscribed
