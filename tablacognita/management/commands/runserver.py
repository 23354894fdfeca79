import os
from typing import Any

from daphne.management.commands.runserver import Command as DaphneCommand
from daphne.server import Server
from django.conf import settings
from django.core.management.base import CommandError

from tablacognita import standalone
from tablacognita.database import migrate


class StrictServer(Server):
    def listen_error(self, failure: Any) -> None:
        super().listen_error(failure)
        # Daphne would report success, or idle under the reloader, whose thread cannot exit any other way.
        os._exit(1)


class Command(DaphneCommand):
    help = "Runs the whole product on Daphne, after bringing its database up to date."
    server_cls = StrictServer

    def run(self, **options: Any) -> None:
        if settings.STANDALONE and self.addr != standalone.HOST:
            raise CommandError(f"Standalone has no sign-in, so it listens on {standalone.HOST} only.")
        super().run(**options)

    def check_migrations(self) -> None:
        migrate()
