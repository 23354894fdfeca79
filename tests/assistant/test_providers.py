"""Each provider's real library, against the scripted model."""

import json

import pytest

from tests.servers.scripted_model import calls, says
from tests.support.assistant import conversation, rewrite

from .conftest import MODELS, OWN_KEY

pytestmark = pytest.mark.parametrize("provider", MODELS)


async def test_it_lists_models_rewrites_and_edits(assistant, tab, model, own, provider):
    assert set((await assistant.list_models(own(provider)))["models"]) == {"scripted", "another"}

    model.will(says("The rain fell."))
    assert (await assistant.run(rewrite(), own(provider)))["text"] == "The rain fell."
    assert [frame["text"] for frame in assistant.all("streamed")] == ["The", " rain", " fell."]
    assert not model.requests[0].tools

    tab.keep_echoing()
    model.will(calls("replace_text", search="Teh", replace="The"), says("Fixed."))
    assert (await assistant.run(conversation("Hello", "Hi", "Fix it"), own(provider)))["text"] == "Fixed."
    assert json.loads(model.requests[-1].results[0])["arguments"]["search"] == "Teh"
    assert all(OWN_KEY in str(headers) and OWN_KEY not in path for path, headers in model.visits)
