"""The WebSocket between a listener and the server, at `/ws/listen`. `id` is always a run's."""

from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter

from relay.protocol.base import Model

from ..protocol import Done, Failed, Offer, PermissionOption, Start, Step, Stop, Streamed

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


class Ask(Model):
    """Becomes a `Permission`."""

    type: Literal["ask"]
    id: str
    request: int
    title: str
    detail: str | None
    options: list[PermissionOption]


class Welcome(Model):
    type: Literal["welcome"]


class Answer(Model):
    """To `UseTool` its result, and to `Ask` the option that the writer chose."""

    type: Literal["answer"]
    request: int
    ok: bool
    text: str


FromListener = Annotated[
    ListenerHello | Streamed | Step | UseTool | Ask | Done | Failed, Field(discriminator="type")
]
ToListener = Annotated[Welcome | Start | Stop | Answer, Field(discriminator="type")]

FROM_LISTENER: TypeAdapter[FromListener] = TypeAdapter(FromListener)
TO_LISTENER: TypeAdapter[ToListener] = TypeAdapter(ToListener)
