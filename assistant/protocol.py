"""The WebSocket between a tab and the assistant, at `/ws/assistant`. A frame is one JSON text.

The server keeps nothing of a run once it ends: the tab sends the key and the conversation each time.
"""

from typing import Literal

from pydantic import Field

from relay.protocol.base import Model

from .endpoints import Provider

# Who answers.


class OwnModel(Model):
    """A model that the writer set up. It is stored in their browser."""

    kind: Literal["own"]
    provider: Provider
    model: str = Field(max_length=200)
    key: str = Field(max_length=1000, repr=False)
    url: str | None = Field(None, max_length=1000)
    """For a compatible provider: the address that speaks OpenAI's chat completions"""


class Offered(Model):
    """One of the `Offers`."""

    kind: Literal["offered"]
    id: str = Field(max_length=200)


class Offer(Model):
    id: str
    """The same whenever this one is offered, so that a browser can remember it"""
    kind: Literal["model", "agent"]
    name: str
    recipient: str
    """Who gets the text, in words for the writer"""
    requests_left: int | None = None
    """Of today's allowance"""


# What is asked.


class Turn(Model):
    from_writer: bool
    text: str


class Passage(Model):
    text: str
    before: str
    after: str
    """Some of the text on either side"""


class Rewrite(Model):
    """A quick action. It needs no tools: `Done.text` is the new text, which the tab applies."""

    kind: Literal["rewrite"]
    instruction: str
    passage: Passage
    continues: bool = False
    """The new text follows the passage, and does not replace it"""


class Conversation(Model):
    """A comment thread or a chat, answered with the tools. `Done.text` is the reply, which the tab stores."""

    kind: Literal["conversation"]
    id: str = Field(max_length=64)
    turns: list[Turn] = Field(min_length=1)
    """The last is the one to answer"""
    passage: Passage | None = None
    about: Literal["document", "project"] = "document"


# From the tab.


class AssistantHello(Model):
    """The first frame."""

    type: Literal["hello"]
    key: str | None = Field(None, repr=False)
    """Standalone's. Elsewhere the cookie signs in"""
    account_id: str | None = None


class Warm(Model):
    """The writer is about to ask. It sends nothing to any provider, and starts no agent."""

    type: Literal["warm"]
    provider: Provider | None = None


class ListModels(Model):
    """Tries a key and an address, without any text of the writer's. Ends with `Models` or `Failed`."""

    type: Literal["list_models"]
    id: str = Field(max_length=64)
    answerer: OwnModel


class Start(Model):
    """Begins a run, which ends with `Done`, `Failed`, `Stop` or the socket."""

    type: Literal["start"]
    id: str = Field(max_length=64)
    answerer: OwnModel | Offered = Field(discriminator="kind")
    task: Rewrite | Conversation = Field(discriminator="kind")
    editor_session: str
    """Every call of the run goes to this tab"""
    document: str
    """The one that was in view. A call that names none goes to it, whatever is in view by then"""
    style_notes: str | None = None


class Stop(Model):
    type: Literal["stop"]
    id: str


class Permit(Model):
    """Answers a `Permission`."""

    type: Literal["permit"]
    id: str
    question: str
    option: str


# From the server. `id` is the run's.


class Offers(Model):
    """Answers `AssistantHello`, and comes again on every change."""

    type: Literal["offers"]
    offers: list[Offer]
    providers: list[Provider]
    """Those that an `OwnModel` may name on this server"""
    hosts: list[str] | None
    """The hosts that a compatible provider may be at. Null for any"""


class Models(Model):
    type: Literal["models"]
    id: str
    models: list[str]


class Started(Model):
    type: Literal["started"]
    id: str
    agent_id: str
    agent_session: str
    """That of its calls, which tells them from those of the agent's other runs"""
    name: str
    """Who takes it, as its changes and its reply are signed"""


class Streamed(Model):
    """More of the reply."""

    type: Literal["streamed"]
    id: str
    text: str


class Step(Model):
    """A use of a tool. A later frame with the same `step` replaces it."""

    type: Literal["step"]
    id: str
    step: str
    title: str
    status: Literal["running", "done", "failed"]
    edits: bool = False
    """It changes the text"""


class PermissionOption(Model):
    id: str
    label: str
    allows: bool


class Permission(Model):
    """An agent wants to do something other than use the editor's tools. It waits for a `Permit`."""

    type: Literal["permission"]
    id: str
    question: str
    title: str
    detail: str | None = None
    options: list[PermissionOption]


class Done(Model):
    type: Literal["done"]
    id: str
    text: str


class Failed(Model):
    type: Literal["failed"]
    id: str
    message: str
    """For the writer: the cause, and what to do"""
    needs_setup: bool = False
    """Trying again will not help until the key, the model or the address is changed"""


ToAssistant = AssistantHello | Warm | ListModels | Start | Stop | Permit
RunEvent = Started | Streamed | Step | Permission | Done | Failed
FromAssistant = Offers | Models | RunEvent
