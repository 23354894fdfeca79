"""Input schemas without `$ref`, `anyOf`, `oneOf` or `allOf`, which several model providers reject."""

import inspect
from functools import cache
from typing import Any

from ..protocol.base import Tool

Schema = dict[str, Any]

# `additionalProperties` and exclusive bounds upset some providers too. The relay still enforces them.
KEPT = {"type", "description", "enum", "default", "minimum", "maximum", "minItems", "maxItems", "required"}


def description_of(tool: type[Tool]) -> str:
    return " ".join((inspect.getdoc(tool) or "").split())


@cache
def input_schema(tool: type[Tool]) -> Schema:
    declared = tool.model_json_schema()
    declared.pop("description", None)
    schema = _flatten(declared, declared.get("$defs", {}))
    # The tool's own arguments come before those that it inherits.
    own_first = sorted(schema["properties"].items(), key=lambda item: _is_inherited(tool, item[0]))
    return schema | {"properties": dict(own_first)}


def _is_inherited(tool: type[Tool], name: str) -> bool:
    return name not in tool.__annotations__


def _flatten(schema: Schema, definitions: Schema) -> Schema:
    flat = {key: value for key, value in schema.items() if key in KEPT and value is not None}
    if "$ref" in schema:
        return _flatten(definitions[schema["$ref"].rpartition("/")[2]], definitions) | flat
    if choices := schema.get("anyOf") or schema.get("oneOf"):
        return _merge([_flatten(it, definitions) for it in choices if it.get("type") != "null"]) | flat
    if "const" in schema:
        flat["enum"] = [schema["const"]]
    if "items" in schema:
        flat["items"] = _flatten(schema["items"], definitions)
    if "properties" in schema:
        flat["properties"] = {name: _flatten(it, definitions) for name, it in schema["properties"].items()}
    return flat


def _merge(choices: list[Schema]) -> Schema:
    """One object with the properties of all, requiring only what every one of them requires."""
    if len(choices) == 1:
        return choices[0]
    properties: Schema = {}
    for choice in choices:
        for name, schema in choice["properties"].items():
            known = properties.setdefault(name, schema)
            if known is not schema and "enum" in schema:
                known["enum"] = list(dict.fromkeys(known["enum"] + schema["enum"]))
    required = [name for name in properties if all(name in it.get("required", ()) for it in choices)]
    return {"type": "object", "properties": properties, "required": required}
