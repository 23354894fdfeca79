"""What the browser keeps, and which tab has it."""

from tests.support.tab import Tab

RECORD_DURABILITY = """() => {
    window.written = {};
    for (const method of ["add", "put"]) {
        const write = IDBObjectStore.prototype[method];
        IDBObjectStore.prototype[method] = function (...values) {
            written[`${this.name} ${this.transaction.durability}`] = true;
            return write.apply(this, values);
        };
    }
}"""


def test_text_is_on_the_disk_before_it_counts_as_stored(tab, agent):
    tab.page.evaluate(RECORD_DURABILITY)
    tab.open("first")
    agent.text()
    agent.call("append", text="second")
    agent.call("snapshot", label="both")
    stores = {"checkpoints", "journal", "snapshotTexts"}
    written = {each for each in tab.page.evaluate("Object.keys(written)") if each.split()[0] in stores}
    assert written == {f"{store} strict" for store in stores}


def test_each_tab_gets_its_own_document_and_id_back_after_a_reload(tab, agent):
    first = tab.open("first")
    other = tab.another()
    assert other.shown() == ""
    second = other.open("second")

    def ids():
        return {s["document_name"]: s["editor_session_id"] for s in agent.call("list_sessions")["sessions"]}

    before = ids()
    assert set(before) == {first, second}
    tab.go_to_end_of(1)
    tab.type(" typed")
    tab.reload()
    other.reload()
    assert (tab.shown(), other.shown(), ids()) == ("first typed", "second", before)


def test_a_duplicated_tab_shares_neither_the_document_nor_the_id(tab, agent):
    tab.open("mine")
    with tab.page.expect_popup() as popup:
        tab.page.evaluate("void open(location.href)")
    duplicate = Tab(popup.value).wait_connected()
    assert duplicate.shown() == ""
    assert agent.call("list_sessions")["count"] == 2


def test_a_closed_tab_leaves_its_document_for_the_next(tab, server):
    tab.content.click()
    tab.type("Last words")
    context = tab.page.context
    tab.page.close()
    page = context.new_page()
    page.goto(server.url)
    assert Tab(page).wait_connected().shown() == "Last words"


def test_deadlines_are_read_on_the_servers_clock(new_profile, cookies, server, agent):
    context = new_profile()
    context.add_cookies(cookies)
    context.add_init_script("const now = Date.now; Date.now = () => now() + 5 * 3600_000")
    page = context.new_page()
    page.goto(server.url)
    Tab(page).wait_connected()
    agent.call("append", text="On time")
    assert agent.text() == "On time\n"


def test_the_last_keys_outlast_a_reload_that_follows_at_once(tab):
    tab.open("start")
    tab.go_to_end_of(1)
    tab.type(" and the rest")
    tab.reload()
    assert tab.shown() == "start and the rest"
