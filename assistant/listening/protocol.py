"""The WebSocket between a listener and the server, at `/ws/listen`. `id` is always a run's."""

from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter

from relay.protocol.base import Model

from ..protocol import Done, Failed, Offer, Start, Step, Stop, Streamed

PATH = "/ws/listen"
CLOSE_OTHER_RELEASE = 4426
CLOSE_TOO_MANY = 4429
MAX_HELLO_CHARACTERS = 10_000


class ListenerHello(Model):
    """The first frame."""

    type: Literal["hello"]
    protocol: int
    key: str = Field(repr=False)
    offers: list[Offer]


class UseTool(Model):
    type: Literal["use_tool"]
    id: str
    request: int
    name: str
    arguments: dict[str, Any]


class Welcome(Model):
    type: Literal["welcome"]


class Answer(Model):
    """The result of a `UseTool`."""

    type: Literal["answer"]
    request: int
    ok: bool
    text: str


FromListener = Annotated[
    ListenerHello | Streamed | Step | UseTool | Done | Failed, Field(discriminator="type")
]
ToListener = Annotated[Welcome | Start | Stop | Answer, Field(discriminator="type")]

FROM_LISTENER: TypeAdapter[FromListener] = TypeAdapter(FromListener)
TO_LISTENER: TypeAdapter[ToListener] = TypeAdapter(ToListener)
