from daphne.management.commands.runserver import Command as DaphneCommand

from tablacognita.database import migrate


class Command(DaphneCommand):
    help = "Runs the whole product on Daphne, after bringing its database up to date."

    def check_migrations(self) -> None:
        migrate()
