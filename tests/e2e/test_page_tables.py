"""Tables in the Page view."""

from playwright.sync_api import expect

from tests.support.accessibility import serious_violations

from .test_page_view import VIEW, put_cursor, text_of
from .test_paste import copy

NOTE = "Picked early because of the storms in September, which brought down a good part of the north side"
HARVEST = f"""Above.

| Fruit | Notes | Tonnes |
| :-- | --- | --: |
| **Apples** | {NOTE} | 12.5 |
| Plums |  | 0.4 |
| Figs |

Below.
"""
GRID = """rows => rows.map(row =>
    [...row.querySelectorAll(":scope > .page-cell")].map(cell => cell.innerText.trim()))"""


def open_in_page(tab, text):
    tab.open(text)
    tab.press("Control+Alt+4")
    tab.page.wait_for_selector(".page-table")


def grid(tab):
    return tab.page.locator(".page-row").evaluate_all(GRID)


def cell(tab, row, column):
    return tab.page.locator(".page-row").nth(row).locator(".page-cell").nth(column)


def test_a_table_is_a_grid_that_clicks_arrows_and_buttons_work_in(tab):
    page = tab.page
    open_in_page(tab, HARVEST)
    assert grid(tab) == [
        ["Fruit", "Notes", "Tonnes"],
        ["Apples", NOTE, "12.5"],
        ["Plums", "", "0.4"],
        ["Figs", ""],
    ]
    assert len({cell(tab, row, 1).bounding_box()["x"] for row in range(4)}) == 1
    expect(cell(tab, 1, 2)).to_have_css("text-align", "right")

    # In an empty cell, a missing one, and the blank space under a short cell's text and before it.
    for row, column, x, y, typed in [(2, 1, 2, 9, "a|"), (3, 1, 90, 9, "b"), (1, 2, 3, 45, "c")]:
        cell(tab, row, column).click(position={"x": x, "y": y})
        tab.type(typed)
    clicked = HARVEST.replace("|  |", "| a\\| |").replace("Figs |", "Figs |b").replace("12.5", "c12.5")
    assert text_of(tab) == clicked

    cell(tab, 0, 1).click()
    above = tab.content.get_by_text("Above.").bounding_box()
    assert page.get_by_role("group", name="Table").bounding_box()["y"] >= above["y"] + above["height"]
    for key, typed in [("Home", "0"), *[("ArrowDown", str(number)) for number in range(1, 4)], ("End", "4")]:
        tab.press(key)
        tab.type(typed)
    header, wrapped, short = (row[1] for row in grid(tab)[:3])
    assert (header, short[-1], "3" in short) == ("0Notes", "4", True)
    assert wrapped.index("1") < 5 < 40 < wrapped.index("2")
    tab.press(*["ArrowUp"] * 4)
    expect(page.get_by_role("group", name="Table")).to_have_count(0)

    open_in_page(tab, "| a | b |\n| --- | --- |\n| c | d |\n")
    cell(tab, 1, 0).click()
    page.get_by_role("button", name="Add a column after").click()
    tab.type("e")
    assert not serious_violations(page)
    tab.press("Escape", "Tab")
    expect(page.get_by_role("button", name="Add a row below")).to_be_focused()
    tab.press("Enter", *["Tab"] * 5, "Enter", "Escape")
    tab.type("f")
    expect(page.get_by_role("button", name="Align centre")).to_have_attribute("aria-pressed", "true")
    assert text_of(tab) == "| a |  | b |\n| :-: | --- | --- |\n| c | e | d |\n| f |  |  |\n"


def test_typing_over_a_selection_and_composing_give_what_they_do_in_the_source(tab):
    devtools = tab.page.context.new_cdp_session(tab.page)

    def select(anchor, head):
        tab.page.evaluate(f"selection => {VIEW}.dispatch({{selection}})", {"anchor": anchor, "head": head})

    def compose():
        for text in ["に", "にほ"]:
            devtools.send("Input.imeSetComposition", {"text": text, "selectionStart": 1, "selectionEnd": 1})
        devtools.send("Input.insertText", {"text": "日本"})
        tab.page.wait_for_function(f"() => !{VIEW}.compositionStarted")

    head = "| a | b |\n|-|-|\n"
    open_in_page(tab, f"{head}| one |  |\n")
    tab.content.focus()
    select(len(head) + 1, len(head) + 5)
    tab.type("x")
    # Against the bar of an empty cell, and on the line under the table, which thereby becomes a row.
    for position in [len(head) + 4, len(head) + 10]:
        select(position, position)
        compose()
    assert text_of(tab) == f"{head}|x |日本  |\n日本"
    tab.until(lambda: grid(tab)[1:] == [["x", "日本"], ["日本"]])

    # Over the start of a row or a line, whose marks thereby show or go.
    text = "> | a |\n> |-|\n\n- | b |\n  |-|\n\n#  c\n"
    for start, end in [(1, 2), (2, 3), (2, 5), (9, 12), (17, 18), (30, 33)]:
        open_in_page(tab, text)
        tab.content.focus()
        select(start, end)
        compose()
        assert text_of(tab) == f"{text[:start]}日本{text[end:]}"
    expect(tab.content.locator(".h1")).to_have_count(0)


def test_an_agents_changes_show_in_the_cells(tab, agent):
    open_in_page(tab, HARVEST)
    agent.text()
    agent.call("replace_text", search="0.4", replace="7")
    expect(cell(tab, 2, 2).locator("ins")).to_contain_text("7")
    expect(cell(tab, 2, 2).locator("del")).to_contain_text("4")
    agent.call("replace_text", search="\n| Figs |", replace="")
    agent.call("replace_text", search=f"| **Apples** | {NOTE} | 12.5 |\n", replace="")
    for text, column in [("Figs", 0), (NOTE, 1), ("12.5", 2)]:
        old = tab.page.locator("del .old-cell", has_text=text)
        expect(old).to_be_visible()
        assert old.bounding_box()["x"] == cell(tab, 0, column).bounding_box()["x"]
    assert "|" not in tab.page.locator("del", has_text="Apples").inner_text()
    expect(old).to_have_css("text-align", "right")
    expect(tab.page.locator(".page-dashes")).to_be_hidden()
    agent.call("replace_text", search="| --: |", replace="| :-: |")
    expect(tab.page.locator(".page-dashes ins")).to_be_visible()


def test_a_long_and_wide_table_on_a_phone_is_drawn_only_in_sight_and_scrolls_by_itself(new_tab):
    tab = new_tab(viewport={"width": 390, "height": 700}, has_touch=True, is_mobile=True)
    rows = "".join(f"| {number} |{' unbreakable |' * 6}\n" for number in range(5000))
    open_in_page(tab, f"| שם |{' b |' * 6}\n|:-:|{'-|' * 6}\n{rows}")
    tab.content.focus()
    tab.press("Control+End", "ArrowUp")
    last = tab.page.locator(".page-row", has_text="4999")
    last.locator(".page-cell").first.tap()
    expect(last.locator(".page-cell").first).to_have_css("text-align", "center")
    expect(last).to_have_css("direction", "rtl")
    assert len(grid(tab)) < 200

    tab.press(*["Tab"] * 6)
    expect(last.locator(".page-cell").last).to_be_in_viewport(ratio=0.95)
    assert tab.page.evaluate(f"{VIEW}.scrollDOM.scrollWidth <= {VIEW}.scrollDOM.clientWidth")
    tab.page.get_by_role("button", name="Remove the row").tap()
    expect(last).to_have_count(0)
    expect(tab.content).to_be_focused()

    open_in_page(tab, HARVEST)
    for row in [2, 3]:
        cell(tab, row, 1).tap()
        tab.type("x")
    assert text_of(tab) == HARVEST.replace("|  |", "| x |").replace("Figs |", "Figs |x")


def test_a_long_table_s_columns_hold_still_while_it_scrolls(tab):
    rows = "".join(f"| {number} | {'more words ' * (number // 100)} | x |\n" for number in range(400))
    open_in_page(tab, f"| a | b | c |\n|-|-|-|\n{rows}")
    at_top = cell(tab, 5, 2).bounding_box()["x"]
    put_cursor(tab, len(rows))
    expect(tab.page.locator(".page-row", has_text="399")).to_be_visible()
    assert cell(tab, 5, 2).bounding_box()["x"] == at_top


def test_a_table_s_keys_wait_for_nothing_to_load(new_tab):
    tab = new_tab()
    held = []
    tab.page.route("**/on-demand-*.js", lambda route: held.append(route))
    tab.open("| a | b |\n|-|-|\n")
    tab.content.focus()
    tab.press("Tab", "Tab", "|", "Tab", "c")
    assert text_of(tab) == "| a | b\\| |\n|-|-|\n| c |  |\n"
    tab.until(lambda: held)
    for route in held:
        route.continue_()


def test_pasting_into_a_cell_keeps_the_table_whole(tab):
    head = "| a | b |\n|-|-|\n"
    sheet = {"html": "<table><tr><td>1<td>2<tr><td>3<td>4</table>", "plain": "1\t2\n3\t4"}
    code = {"html": '<div style="font-family: monospace">x || y<br>z</div>', "plain": "x || y\nz"}
    items = {"html": "<ul><li><b>x</b><li>y</ul>", "plain": "•\tx\n•\ty"}
    for copied, keys, rows in [
        ({"plain": "x | y\r\n\r\nz\n"}, "Control+v", "| x \\| y<br>z | d |"),
        (code, "Control+v", "| x \\|\\| y<br>z | d |"),
        (items, "Control+v", "| • **x**<br>• y | d |"),
        (sheet, "Control+v", "| 1 | 2 |\n| 3 | 4 |"),
        (sheet, "Control+Shift+v", "| 1\t2<br>3\t4 | d |"),
    ]:
        open_in_page(tab, f"{head}|  | d |")
        copy(tab, copied)
        cell(tab, 1, 0).click()
        tab.press(keys)
        tab.until(lambda: "|  | d" not in text_of(tab))
        assert text_of(tab) == head + rows
        tab.press("Control+z")
        assert text_of(tab) == f"{head}|  | d |"


def test_a_list_s_shortcut_goes_by_its_digit_on_a_german_keyboard(tab):
    tab.open("Figs")
    tab.content.focus()
    shift_and_seven = {"key": "/", "code": "Digit7", "windowsVirtualKeyCode": 55, "modifiers": 2 | 8}
    devtools = tab.page.context.new_cdp_session(tab.page)
    devtools.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", **shift_and_seven})
    tab.until(lambda: text_of(tab) == "1. Figs")
    tab.content.blur()
    devtools.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", **shift_and_seven})
    expect(tab.page.get_by_role("dialog", name="Shortcuts and Markdown")).to_be_visible()
