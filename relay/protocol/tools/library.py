from ..base import Tool

TOOLS: list[type[Tool]] = []
