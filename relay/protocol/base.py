"""What declarations are made of."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_snake

# Clients choose by this what to ask their user about. A tool that can remove or move text is destructive,
# undo or not. Noting what the caller has seen is still reading.
Effect = Literal["read", "additive", "destructive"]
Target = Literal["server", "editor", "library"]

NonEmpty = Annotated[str, Field(min_length=1)]
Ordinal = Annotated[int, Field(ge=1)]
Offset = Annotated[int, Field(ge=0)]
SectionRef = Annotated[str, Field(min_length=1, description="Section ID, heading, or 'Parent > Child'")]


class Model(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        hide_input_in_errors=True,
        defer_build=True,
    )


class Tool(Model):
    """A tool's arguments. The docstring is its description and the nested `Result` its answer."""

    name: ClassVar[str]
    title: ClassVar[str]
    effect: ClassVar[Effect] = "read"
    idempotent: ClassVar[bool] = False
    reaches_the_web: ClassVar[bool] = False
    target: ClassVar[Target] = "server"
    Result: ClassVar[type[Model]]

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        cls.name = to_snake(cls.__name__)


class TabTool(Tool):
    """A tool that a browser tab answers."""

    target: ClassVar[Target] = "editor"

    editor_session: str | None = None


class DocumentTool(TabTool):
    """A tool that works on a document, which its result names. Left out, that is the one in view."""

    document: str | None = None
    """Path or name"""


class Listing(Model):
    next_offset: int | None = None
    """Pass it as `offset` to get the rest of a list"""


class EditedDocument(Model):
    document: str
    content_hash: str


class Edited(Model):
    content_hash: str
    warnings: list[str] | None = None
    """Links or footnotes that the edit broke, or why the file could not be written"""
    suggested: bool | None = None
    """The edit is a suggestion. You read it in the text, and files get it once the writer keeps it"""


class EditTool(DocumentTool):
    """A tool that changes the text."""

    effect: ClassVar[Effect] = "destructive"

    expected_hash: str | None = None
    """content_hash or section_hash that you read"""
    note: str | None = None
    """Reason, shown to the writer"""
