from django.apps import AppConfig

from accounts.signals import access_changed


class RelayConfig(AppConfig):
    name = "relay"

    def ready(self) -> None:
        from .live import recheck_everywhere

        access_changed.connect(recheck_everywhere)
