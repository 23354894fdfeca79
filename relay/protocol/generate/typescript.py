"""The declarations as TypeScript."""

import json
from collections.abc import Iterable
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from .. import frames, limits
from ..base import Model, Target
from ..errors import ErrorCode
from ..events import EVENTS
from ..questions import QUESTIONS
from ..tools import TOOLS

SCALARS: dict[Any, str] = {
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    NoneType: "null",
    Any: "unknown",
}


class Interfaces:
    """Collects an interface for each model that a type mentions."""

    def __init__(self) -> None:
        self.declared: dict[str, str] = {}

    def name(self, annotation: Any, *, complete: bool = False) -> str:
        """A type's spelling. In `complete` values the relay has filled in every default."""
        origin, arguments = get_origin(annotation), get_args(annotation)
        if origin is Literal:
            return " | ".join(map(json.dumps, arguments))
        if origin is Annotated:
            return self.name(arguments[0], complete=complete)
        inner = [self.name(argument, complete=complete) for argument in arguments]
        if origin in (Union, UnionType):
            return " | ".join(inner)
        if origin is list:
            return f"Array<{inner[0]}>"
        if origin is tuple:
            return f"[{', '.join(inner)}]"
        if origin is dict:
            return f"Record<{inner[0]}, {inner[1]}>"
        return SCALARS.get(annotation) or self._declare(annotation, complete)

    def _declare(self, model: type[Model], complete: bool) -> str:
        name = model.__qualname__.replace(".", "")
        if name not in self.declared:
            self.declared[name] = ""
            fields = [
                (f"/** {field.description} */\n  " if field.description else "")
                + f"{key}{'' if complete or field.is_required() else '?'}: "
                + f"{self.name(field.annotation, complete=complete)};"
                for key, field in model.model_fields.items()
            ]
            self.declared[name] = _interface(name, fields)
        return name


def _interface(name: str, members: Iterable[str]) -> str:
    return f"export interface {name} {{\n" + "".join(f"  {member}\n" for member in members) + "}\n"


def _tools(name: str, target: Target, types: Interfaces) -> str:
    return _interface(
        name,
        (
            f"{tool.name}: {{ args: {types.name(tool, complete=True)}; result: {types.name(tool.Result)} }};"
            for tool in TOOLS.values()
            if tool.target == target
        ),
    )


def _defaults(tool: type[Model]) -> dict[str, Any]:
    return tool.model_construct().model_dump(mode="json")


def render() -> str:
    types = Interfaces()
    constants = {key: value for key, value in (vars(limits) | vars(frames)).items() if key.isupper()}
    defaults = {tool.name: _defaults(tool) for tool in TOOLS.values() if tool.target != "server"}
    questions = [
        f"{name}: {{ question: {types.name(question)}; answer: {types.name(question.Answer)} }};"
        for name, question in QUESTIONS.items()
    ]
    parts = [
        "// Generated from relay/protocol by `make generate`.\n",
        "".join(f"export const {key} = {json.dumps(value)};\n" for key, value in constants.items()),
        "/** Every tool that a tab answers, with what the relay fills in for arguments left out. */\n"
        "export const ARGUMENT_DEFAULTS = {\n"
        + "".join(f"  {name}: {json.dumps(values)},\n" for name, values in defaults.items())
        + "};\n",
        "export type ErrorCode =" + "".join(f'\n  | "{code.name}"' for code in ErrorCode) + ";\n",
        f"export type FromTab = {types.name(frames.FromTab)};\n",
        f"export type FromRelay = {types.name(frames.FromRelay)};\n",
        _tools("EditorTools", "editor", types),
        _tools("LibraryTools", "library", types),
        _interface("Events", (f"{name}: {types.name(event)};" for name, event in EVENTS.items())),
        _interface("Questions", questions),
    ]
    return "\n".join([*parts, *types.declared.values()])
