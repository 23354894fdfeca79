"""The operator's page names every variable that the server reads."""

import re
from pathlib import Path

import tablacognita.settings  # noqa: F401  Defines the groups of variables.
from tablacognita.settings.environment import Variables

FOR_TESTS_ONLY = {"stripe_api_host"}


def test_every_variable_is_in_the_manual():
    manual = (Path(__file__).parents[1] / "docs/running.md").read_text()
    # Its tables leave the prefixes out.
    named = set(re.findall(r"\b(?:TABLACOGNITA_)?(?:ASSISTANT_)?([A-Z_]+)\b", manual))
    variables = {name for group in Variables.__subclasses__() for name in group.model_fields}
    assert "rate_limit" in variables
    missing = {name for name in variables if name.removeprefix("assistant_").upper() not in named}
    assert missing == FOR_TESTS_ONLY
