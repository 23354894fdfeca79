from typing import Any

from billing.management.commands import adduser
from tablacognita.database import migrate


class Command(adduser.Command):
    def handle(self, **options: Any) -> None:
        # Often the first command that an operator runs, before any server has made the tables.
        migrate()
        super().handle(**options)
