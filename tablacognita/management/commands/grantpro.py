from typing import Any

from django.core.management.base import CommandError, CommandParser

from accounts.models import User
from billing.plans import grant_pro, plan_for
from tablacognita.management.base import DatabaseCommand


class Command(DatabaseCommand):
    help = "Gives an account the Pro plan without payment."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email")
        parser.add_argument("--revoke", action="store_true", help="take the grant back")

    def handle(self, *, email: str, revoke: bool, **_: Any) -> None:
        try:
            user = User.objects.get_by_natural_key(email)
        except User.DoesNotExist:
            raise CommandError(f"No account has the address {email}.") from None
        grant_pro(user, granted=not revoke)
        self.stdout.write(f"{user.email} is on the {plan_for(str(user.pk)).tier.title()} plan.")
