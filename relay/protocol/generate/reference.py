"""The declarations as a reference page."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any, get_args

from pydantic.fields import FieldInfo

from ..base import DocumentTool, EditTool, Model, TabTool, Tool
from ..errors import ErrorCode
from ..events import EVENTS
from ..tools import SUBJECTS, TOOLS

INTRODUCTION = """\
<!-- Generated from relay/protocol by `make generate`. -->

# Tool reference

[Writing an agent](agents.md) shows these tools in use.

A result is one JSON object in the text content. A failure has `isError` and
`{"error": {"code", "message", ...}}`, and changes nothing unless it says that the outcome is unknown.
Lines, columns and `occurrence` count from 1, and line breaks are always `\\n`.
Below, `?` marks what is optional and `=` gives a default.

Arguments are read generously. A number, boolean, object or array may come as a string. An empty optional
argument counts as left out, unless it means something, as `fuzzy: false` does. The options of `replace_text`
also work beside `search`. A misspelt name is refused.

## Common fields

- `editor_session`: With several tabs open, the ID of the one to use, or its document's name
- `document`: A path or a name, for any tool that works on a document, and in its result. \
The default is the one in view
- `expected_hash`: For any edit, a `content_hash` or `section_hash`. The edit fails if that text has changed
- `note`: For any edit, a reason that the writer sees
- `pending_requests`: In any result, how many of the writer's requests await you
- `style_notes`: In some results, how the writer wants things written"""

# A field that this many tools explain in the same words is explained once, at the top.
COMMON_FROM = 3

Fields = dict[str, FieldInfo]


def _prose(declaration: type[Model]) -> str:
    return " ".join((declaration.__doc__ or "").split())


def _models(annotation: Any) -> Iterator[type[Model]]:
    if isinstance(annotation, type) and issubclass(annotation, Model):
        yield annotation
    for argument in get_args(annotation):
        yield from _models(argument)


def _field(name: str, field: FieldInfo) -> str:
    text = f"`{name}{'' if field.is_required() else '?'}`"
    nested = list(_models(field.annotation))
    return f"{text} {{{_shape(nested[0])}}}" if len(nested) == 1 else text


def _shape(model: type[Model]) -> str:
    return ", ".join(_field(name, field) for name, field in model.model_fields.items())


def _own_arguments(model: type[Model], prefix: str = "") -> Fields:
    """Without those that the introduction covers. The required ones come first."""
    base = next((base for base in (EditTool, DocumentTool) if issubclass(model, base)), TabTool)
    arguments: Fields = {}
    for name, field in sorted(model.model_fields.items(), key=lambda item: not item[1].is_required()):
        if isinstance(field.annotation, type) and issubclass(field.annotation, Model):
            arguments |= _own_arguments(field.annotation, f"{name}.")
        elif name not in base.model_fields:
            arguments[prefix + name] = field
    return arguments


def _argument(name: str, field: FieldInfo) -> str:
    if field.is_required():
        return f"`{name}`"
    return f"`{name}?`" if field.default is None else f"`{name}={json.dumps(field.default)}`"


def _explanations(tool: type[Tool]) -> list[str]:
    fields = {f"`{name}`": field for name, field in _own_arguments(tool).items()}
    for name, field in tool.Result.model_fields.items():
        fields[f"`{name}` in the result" if f"`{name}`" in fields else f"`{name}`"] = field
    return [f"- {label}: {field.description}" for label, field in fields.items() if field.description]


def _tool(tool: type[Tool], common: list[str]) -> Iterator[str]:
    yield from (f"### `{tool.name}`", _prose(tool))
    if arguments := _own_arguments(tool):
        yield f"Arguments: {', '.join(_argument(name, field) for name, field in arguments.items())}."
    yield f"Result: {_shape(tool.Result)}."
    if explanations := [line for line in _explanations(tool) if line not in common]:
        yield "\n".join(explanations)


def render() -> str:
    uses = Counter(line for tool in TOOLS.values() for line in _explanations(tool))
    common = [line for line, count in uses.items() if count >= COMMON_FROM]
    blocks = ["\n".join([INTRODUCTION, *common])]
    for subject, tools in SUBJECTS.items():
        blocks += [f"## {subject}", *(block for tool in tools for block in _tool(tool, common))]
    events = (f"- `{name}`: {_prose(event)} Data: {_shape(event)}." for name, event in EVENTS.items())
    errors = (f"- `{code.name}`: {code.value}" for code in ErrorCode)
    blocks += ["## Events", "\n".join(events), "## Errors", "\n".join(errors)]
    return "\n\n".join(blocks) + "\n"
