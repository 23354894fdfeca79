from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from tablacognita.database import migrate


class DatabaseCommand(BaseCommand):
    """A command that can be the first one run: it makes or updates the tables that it needs."""

    requires_system_checks = []
    requires_migrations_checks = True

    def check_migrations(self) -> None:
        migrate()


class StripeCommand(DatabaseCommand):
    def execute(self, *args: Any, **options: Any) -> str | None:
        if not settings.STRIPE_ENABLED:
            raise CommandError("Set TABLACOGNITA_STRIPE_SECRET_KEY first.")
        from stripe import StripeError

        try:
            return super().execute(*args, **options)
        except StripeError as error:
            raise CommandError(f"Stripe failed: {error}") from None
