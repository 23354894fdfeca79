"""What surrounds the text: the selection's toolbar, the margin, the palette, the type and focus mode."""

from itertools import pairwise

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}
SELECTED = "getSelection().getRangeAt(0).getBoundingClientRect().toJSON()"
TOPS = "all => all.map(each => each.getBoundingClientRect()).map(({ top, bottom }) => [top, bottom])"


def in_page(tab, text):
    tab.open(text)
    tab.press("Control+Alt+4")
    expect(tab.page.locator(".cm-page")).to_be_visible()
    tab.content.focus()


def comment(tab, text):
    tab.page.get_by_role("toolbar", name="Selection").get_by_role("button", name="Comment").click()
    tab.page.get_by_role("textbox", name="Comment", exact=True).fill(text)
    tab.press("Enter")


def test_the_toolbar_formats_and_the_margin_follows_the_text(tab, agent):
    page = tab.page
    in_page(tab, "# Log\n\nWind rose\n\nRain fell\n\n" + "Calm.\n\n" * 200 + "Land")
    toolbar = page.get_by_role("toolbar", name="Selection")
    tab.content.get_by_text("Wind rose").click()
    tab.press("End", "Shift+Home")
    expect(toolbar).to_be_visible()
    box = toolbar.bounding_box()
    assert box["y"] + box["height"] <= page.evaluate(SELECTED)["top"]
    toolbar.get_by_role("button", name="Bold").click()
    expect(tab.content).to_be_focused()
    toolbar.get_by_role("button", name="More").click()
    page.get_by_role("menuitem", name="UPPER CASE").click()
    assert b"**WIND ROSE**" in tab.save()

    comment(tab, "How hard?")
    tab.content.get_by_text("Rain fell").click()
    expect(toolbar).to_be_hidden()
    tab.press("End", "Shift+Home")
    comment(tab, "How long?")
    cards = page.locator(".margin-card")
    expect(cards).to_have_count(2)
    expect(page.locator(".panel")).to_be_hidden()

    def is_level(index):
        tops = cards.evaluate_all(TOPS)
        passage = page.locator(".comment-passage").nth(index).bounding_box()
        return abs(tops[index][0] - passage["y"]) < 16 and all(a[1] <= b[0] for a, b in pairwise(tops))

    tab.until(lambda: is_level(1))
    cards.first.get_by_text("How hard?").click()
    agent.call("replace_text", search="# Log", replace="# Log\n\nWe left.\n\nIt was dark.")
    expect(tab.content).to_contain_text("It was dark.")
    tab.until(lambda: is_level(0))
    cards.first.get_by_role("textbox").fill("A gale.")
    tab.press("Enter")
    expect(cards.first).to_contain_text("A gale.")
    cards.first.get_by_role("button", name="Resolve").click()
    expect(cards).to_have_count(1)
    expect(tab.content).to_be_focused()

    tab.press("Control+End")
    expect(cards).to_have_count(0)


def test_a_phone_has_the_toolbar_and_a_marker_for_each_thread(new_tab):
    tab = new_tab(**PHONE)
    page = tab.page
    in_page(tab, "Wind rose\n\nRain fell\n")
    tab.content.get_by_text("Rain fell").tap()
    tab.press("End", "Shift+Home")
    toolbar = page.get_by_role("toolbar", name="Selection")
    expect(toolbar).to_be_in_viewport(ratio=1)
    assert toolbar.bounding_box()["y"] >= page.evaluate(SELECTED)["bottom"]
    comment(tab, "How long?")
    card = page.locator(".margin-card")
    expect(card).to_contain_text("How long?")
    tab.content.get_by_text("Wind rose").tap()
    expect(card).to_have_count(0)
    page.get_by_role("button", name="Comment on “Rain fell”").tap()
    expect(card).to_be_in_viewport(ratio=1)


def test_the_palette_has_every_menu_item_and_sets_the_type_and_focus_mode(tab):
    page = tab.page
    tab.open("One\ntwo\n\nThree")
    titles = set()
    for menu in page.get_by_role("navigation", name="Menus").get_by_role("button").all():
        menu.click()
        titles |= set(page.locator("[role=menu] button > span:not(.keys)").all_inner_texts())
        tab.press("Escape")

    def choose(letters):
        tab.press("Control+Shift+P")
        page.get_by_role("combobox", name="Command").fill(letters)
        tab.press("Enter")

    choose("go to the agent")
    expect(page.get_by_role("option").first).to_have_attribute("aria-disabled", "true")
    page.get_by_role("combobox").fill("")
    expect(page.get_by_role("option", name="Source and preview")).to_have_attribute("aria-checked", "true")
    expect(page.get_by_role("option", name="Bold")).to_contain_text("Ctrl+B")
    listed = page.locator("[role=option] > :first-child").all_inner_texts()
    assert titles - set(listed) == {"Command palette…"}
    tab.press("Escape", "Control+Home", "Shift+End")
    choose("italc")
    tab.press("End")
    tab.type("!")
    assert tab.shown() == "*One*!\ntwo\n\nThree"

    choose("font size")
    page.get_by_role("dialog").get_by_text("Sans").click()
    page.get_by_role("slider", name="Size").fill("20")
    page.get_by_role("button", name="Done").click()
    tab.reload()
    expect(page.locator(".prose").first).to_have_css("font-size", "20px")
    tab.press("Control+Alt+4")
    expect(tab.content).to_have_css("font-family", '"Inter Variable", system-ui, sans-serif')

    tab.press("Control+Home")
    choose("focus mode")
    expect(page.get_by_role("navigation", name="Menus")).to_be_hidden()
    first, last = tab.content.locator(".cm-line").first, tab.content.locator(".cm-line").last
    expect(first).to_have_css("opacity", "1")
    expect(last).not_to_have_css("opacity", "1")
    page.get_by_role("button", name="Leave focus mode").click()
    expect(last).to_have_css("opacity", "1")
    tab.press("Control+Alt+z")
    tab.open("Four\n\nFive")
    expect(last).not_to_have_css("opacity", "1")
    tab.press("Escape")
    expect(page.get_by_role("navigation", name="Menus")).to_be_visible()
