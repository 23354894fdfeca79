"""Agents reshape and rewrite sections while a writer is at the keyboard."""

from playwright.sync_api import expect

PLAN = "# Trip\n\nWe leave at dawn.\n\nPack light.\n\n## Food\n\nBread.\n\n# Budget\n\nSmall.\n"


def ids_of(agent):
    return {section["heading"]: section["id"] for section in agent.call("get_structure")["sections"]}


def test_rewrites_merge_with_typing_and_a_clash_keeps_the_writer(tab, agent):
    tab.open(PLAN)
    agent.call("get_section", section="Trip")
    tab.go_to_end_of(5)
    for hour, words in enumerate([" Take", " a warm", " coat."], 6):
        tab.type(words[:3])
        rewrite = agent.begin(
            "replace_section", section="Trip", content=f"We leave at {hour}.\n\nPack light."
        )
        tab.type(words[3:])
        assert rewrite.result()["merged"]
    assert agent.text() == PLAN.replace("dawn", "8").replace("light.", "light. Take a warm coat.")

    tab.press("Backspace")
    tab.type(" and hat.")
    error = agent.refusal("replace_section", section="Trip", content="Pack light. Take a thin coat.")
    assert error["code"] == "CONTENT_CHANGED"
    assert "a warm coat and hat." in error["current_content"]


def test_a_batch_moves_the_cursor_along_and_is_undone_in_one_step(tab, agent):
    tab.open(PLAN)
    before = ids_of(agent)
    tab.go_to_end_of(9)
    edits = [
        {"op": "move_section", "section": "Trip", "after": "Budget"},
        {"op": "replace_text", "search": "Small", "replace": "Large"},
        {"op": "insert_after", "section": "Budget", "text": "## Fuel"},
    ]
    [fuel] = agent.call("apply_edits", edits=edits)["results"][2]["new_section_ids"]
    tab.type("!")
    assert agent.text().endswith(
        "Large.\n\n## Fuel\n\n" + PLAN.split("\n# Budget")[0].replace("Bread.", "Bread.!")
    )
    assert ids_of(agent) == before | {"Fuel": fuel}

    tab.press("Control+z", "Control+z")
    assert agent.text() == PLAN
    tab.reload()
    assert ids_of(agent) == before
    assert agent.refusal("get_section", section="Budgte")["suggestions"][0]["id"] == before["Budget"]

    error = agent.refusal("apply_edits", edits=[{"op": "append", "text": "x", "editor_session": "other.md"}])
    assert error["code"] == "INVALID_REQUEST"
    assert "editor_session" in error["message"]


def test_a_lock_stops_another_agent_but_not_the_writer(tab, agent, other_agent):
    tab.open(PLAN)
    agent.call("request_edit_lock", section="Food", ttl=120)
    error = other_agent.refusal("replace_text", search="Bread", replace="Rice")
    assert (error["code"], error["locked_by"]) == (
        "SECTION_LOCKED",
        agent.call("get_structure")["sections"][1]["locked_by"],
    )

    tab.go_to_end_of(9)
    tab.type(" Jam.")
    agent.call("release_lock", section="Food")
    other_agent.call("replace_text", search="Bread", replace="Rice")
    assert "Rice. Jam." in agent.call("get_section", section="Food")["content"]
    assert [each["heading"] for each in other_agent.call("get_dirty_regions")["dirty_sections"]] == ["Food"]


def test_the_writer_rejects_accepts_and_restores_a_whole_document(tab, agent):
    tab.open(PLAN)
    before = ids_of(agent)
    dialog = tab.page.get_by_role("dialog")
    shorter = PLAN.replace("## Food\n\nBread.\n\n", "")

    call = agent.begin("write_document", content=shorter)
    dialog.get_by_role("button", name="Reject").click()
    assert call.result()["error"]["code"] == "CONFIRMATION_DENIED"
    assert agent.text() == PLAN

    call = agent.begin("write_document", content=shorter, note="No cooking")
    expect(dialog).to_contain_text("No cooking")
    tab.go_to_end_of(13)
    tab.type(" Very.")
    dialog.get_by_role("button", name="Accept").click()
    assert call.result()["accepted"]
    assert agent.text() == shorter.replace("Small.", "Small. Very.")

    snapshot = agent.call("get_revision_history")["revisions"][0]
    call = agent.begin("restore_snapshot", snapshot_id=snapshot["id"])
    dialog.get_by_role("button", name="Accept").click()
    assert call.result()["accepted"]
    assert (agent.text(), ids_of(agent)) == (PLAN, before)


def test_an_edit_waits_for_the_line_that_is_being_composed(tab, agent):
    tab.open(PLAN)
    agent.call("read_document")
    tab.go_to_end_of(5)
    keyboard = tab.page.context.new_cdp_session(tab.page)
    keyboard.send("Input.imeSetComposition", {"text": " にほ", "selectionStart": 3, "selectionEnd": 3})
    same_line = agent.begin("replace_text", search="light", replace="little")
    agent.call("replace_section", section="Budget", content="Large.")
    assert not same_line.done()

    keyboard.send("Input.insertText", {"text": " 日本"})
    assert "error" not in same_line.result()
    assert agent.text() == PLAN.replace("light.", "little. 日本").replace("Small", "Large")
