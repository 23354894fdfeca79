"""The assistant's sockets. Their code is imported when the first one opens."""

from typing import Any

from django.utils.module_loading import import_string

from relay.asgi import Relay

CONSUMERS = {
    "/ws/assistant": "assistant.consumer.AssistantConsumer",
    "/ws/listen": "assistant.listening.consumer.ListenerConsumer",
}


def with_assistant(relay: Relay) -> Relay:
    async def serve(scope: Any, receive: Any, send: Any) -> None:
        await import_string(CONSUMERS[scope["path"]])(relay.worker)(scope, receive, send)

    relay.sockets |= dict.fromkeys(CONSUMERS, serve)
    return relay
