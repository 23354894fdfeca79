"""The declarations as a reference page."""

import json
from collections.abc import Iterator
from typing import Any, get_args

from pydantic.fields import FieldInfo

from ..base import DocumentTool, EditTool, Model, TabTool, Tool
from ..errors import ErrorCode
from ..events import EVENTS
from ..tools import SUBJECTS

INTRODUCTION = """\
<!-- Generated from relay/protocol by `make generate`. -->

# Tool reference

A result is one JSON object in the text content. A failure has `isError` and
`{"error": {"code", "message", ...}}`, and changes nothing unless it says that the outcome is unknown.
Lines, columns and `occurrence` count from 1. Text is always given with `\\n`. A `?` marks what is optional.

Every tool that reaches a tab also takes `editor_session`, a tab's ID or its document's name, which is needed
only when several tabs are open. Every tool that works on a document takes [`document`](projects.md#agents), a
path or a name, and its result has that too. Every edit also takes `expected_hash` and `note`. While a request
from the writer waits for an agent, its results carry `pending_requests`. The writer's
[style notes](assistant.md#style-notes) come as `style_notes`.

Arguments are read as clients send them:

| Sent | Read as |
|---|---|
| A number, boolean, object or array as a string | That value |
| `null`, `""`, `0`, `false`, `[]` or `{}` for an optional argument | Left out, \
unless the argument can mean it, as `fuzzy: false` does |
| In a step of `apply_edits`, another op's argument that is empty or at its default | Left out |
| `section`, `all`, `occurrence` or another of `replace_text`'s options beside `search` | That option |
| What a client adds to every call, such as Gemini CLI's `wait_for_previous` | Left out |
| Any other name | `INVALID_REQUEST` |

[Editing](editing.md) explains sections and concurrency, and [Matching](matching.md) explains quotes.
"""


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


def _arguments(model: type[Model], prefix: str = "") -> Iterator[str]:
    shared = next(
        (base for base in (EditTool, DocumentTool) if issubclass(model, base)), TabTool
    ).model_fields
    for name, field in model.model_fields.items():
        if name in shared:
            continue
        if isinstance(field.annotation, type) and issubclass(field.annotation, Model):
            yield from _arguments(field.annotation, f"{name}.")
            continue
        default = "" if field.default is None else "required"
        if not field.is_required() and field.default is not None:
            default = f"`{json.dumps(field.default)}`"
        yield f"| `{prefix}{name}` | {default} | {field.description or ''} |"


def _tool(tool: type[Tool]) -> Iterator[str]:
    yield from (f"### `{tool.name}`", "", _prose(tool), "")
    if rows := list(_arguments(tool)):
        yield from ("| Argument | Default | Meaning |", "|---|---|---|", *rows, "")
    yield from (f"Result: {_shape(tool.Result)}.", "")


def render() -> str:
    lines = [INTRODUCTION]
    for subject, tools in SUBJECTS.items():
        lines += [f"## {subject}", "", *(line for tool in tools for line in _tool(tool))]
    lines += ["## Events", "", "| Event | Meaning | Data |", "|---|---|---|"]
    lines += [f"| `{name}` | {_prose(event)} | {_shape(event)} |" for name, event in EVENTS.items()]
    lines += ["", "## Errors", "", "| Code | Meaning |", "|---|---|"]
    lines += [f"| `{code.name}` | {code.value} |" for code in ErrorCode]
    return "\n".join(lines) + "\n"
