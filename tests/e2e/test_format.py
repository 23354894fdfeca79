"""The Format menu, the slash menu, and the keys in a table."""

from playwright.sync_api import expect

from tests.support.menus import choose

PIXEL = bytes.fromhex(
    "89504e470d0a1a0a0000000d4948445200000001000000010802000000907753de"
    "0000000c49444154789c63f8cfc0000003010100c9fe92ef0000000049454e44ae426082"
)


def test_formats_are_given_by_key_and_by_menu_and_a_table_is_filled_in_by_keyboard(tab):
    tab.open(b"Title\r\n\r\nmilk\r\n")
    tab.go_to_end_of(1)
    tab.press("Control+Shift+Digit2")
    tab.until(lambda: tab.shown() == "## Title\n\nmilk\n")
    tab.go_to_end_of(3)
    tab.press("Control+Shift+Digit9", "Control+Shift+Period", "Control+z", "Control+End")
    choose(tab.page, "Format", "Insert a table")
    tab.type("a")
    tab.press("Tab")
    tab.type("b|c")
    tab.press("Tab")
    choose(tab.page, "Format", "Remove the column")
    choose(tab.page, "Format", "Align right")
    tab.press("Enter")
    tab.type("1")
    tab.press("Tab", "Enter")
    tab.type("End")

    table = "| a   | b\\|c |\n| --- | --: |\n|     | 1    |"
    assert tab.save().decode() == f"## Title\n\n- [ ] milk\n\n{table}\n\nEnd".replace("\n", "\r\n")


def test_a_slash_offers_blocks_and_keeps_what_was_meant_literally(tab):
    options = tab.page.get_by_role("option")
    tab.open("Notes\n\n")
    tab.content.focus()
    tab.press("Control+End")
    tab.type("/")
    expect(options).to_have_count(15)
    expect(tab.page.get_by_role("option", selected=True)).to_have_count(0)
    tab.type("\n/usr/code\n/")
    expect(options).to_have_count(15)
    tab.type("li")
    expect(options).to_contain_text(["Bullet list", "Numbered list", "Task list"])
    tab.type("st")
    expect(tab.page.get_by_role("option", selected=True)).to_contain_text("Bullet list")
    options.nth(1).click()
    assert tab.shown() == "Notes\n\n/\n/usr/code\n\n1. "
    tab.press("Control+z")
    assert tab.shown() == "Notes\n\n/\n/usr/code\n/list"

    tab.type("\n\n/pic")
    with tab.page.expect_file_chooser() as chooser:
        options.get_by_text("Picture").click()
    chooser.value.set_files({"name": "dot.png", "mimeType": "image/png", "buffer": PIXEL})
    tab.until(lambda: "/list\n\n![" in tab.shown())
