"""One set of rules for every place that keeps a project's files, in Chromium."""

import shutil
import subprocess
import uuid
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.support.command import command_server
from tests.support.picked import PICKER, PrivateFolder
from tests.support.server import ROOT
from tests.support.standalone import own_bin, write_files
from tests.support.tab import Tab

CLIENT = ROOT / "editor/client"
ON_DISK = ["picked", "picked, with no observer", "served"]
on_disk = pytest.mark.parametrize("home", ON_DISK, indirect=True)
everywhere = pytest.mark.parametrize("home", ["browser", *ON_DISK], indirect=True)
TREE = """async (names) => {
    const read = async (handle) =>
        handle.kind === "file"
            ? (await handle.getFile()).text()
            : Object.fromEntries(await Array.fromAsync(handle, async ([name, at]) => [name, await read(at)]));
    return read(await directoryAt(names));
}"""


class RefusedError(Exception):
    pass


class ConflictError(RefusedError):
    pass


class Home:
    def __init__(self, page, kind, name):
        self.handle = page.evaluate_handle("given => connect(...given)", [kind, name])
        self.until = Tab(page).until

    def call(self, *arguments):
        given = [list(each) if isinstance(each, bytes) else each for each in arguments]
        outcome = self.handle.evaluate("({ call }, given) => call(...given)", given)
        if "refusal" in outcome:
            raise (ConflictError if outcome["isConflict"] else RefusedError)(outcome["refusal"])
        return outcome["value"]

    def paths(self, notes=False):
        return sorted(entry["path"] for entry in self.call("list", {"notes": notes}))

    def read(self, path):
        file = self.call("read", path)
        return file and bytes(file["bytes"])

    def hears(self, path, is_there=True):
        """Waits until the last news of `path` says so, and gives its entry."""
        news = "({ heard }, [path, isThere]) => path in heard && !!heard[path] === isThere"
        self.until(lambda: self.handle.evaluate(news, [path, is_there]))
        return self.handle.evaluate("({ heard }, path) => [heard[path], delete heard[path]][0]", path)


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("Book")
    bundle = [CLIENT / "node_modules/.bin/esbuild", "--bundle", CLIENT / "test/support/homes.ts"]
    script = subprocess.run(bundle, capture_output=True, text=True, check=True).stdout
    data = tmp_path_factory.mktemp("standalone")
    with (
        command_server(data, "standalone", str(folder), env=own_bin(data)) as server,
        browser.new_context() as context,
    ):
        page = context.new_page()
        page.goto(f"{server.url}/health")
        page.evaluate("key => localStorage.setItem('tablacognita-standalone-key', key)", server.key)
        served_id = server.log.read_text().rpartition("#folder=")[2].split()[0]
        yield SimpleNamespace(page=page, script=PICKER + script, folder=folder, served_id=served_id)


def remove(place):
    shutil.rmtree(place) if place.is_dir() else place.unlink()


@pytest.fixture
def home(site, request):
    """An empty home. Its `put` changes a file as another program or tab would, and None deletes it."""
    page, kind = site.page, request.param.split(",")[0]
    page.reload()
    page.evaluate(f"() => {{ {site.script} }}")
    if "no observer" in request.param:
        page.evaluate("delete window.FileSystemObserver")
    for place in site.folder.iterdir():
        remove(place)
    name = site.served_id if kind == "served" else uuid.uuid4().hex
    home = Home(page, kind, name)

    def put_on_disk(path, content):
        remove(Path(site.folder, path)) if content is None else write_files(site.folder, {path: content})

    def put_from_another_tab(path, content):
        other = Home(page, kind, name)
        seen = (other.call("read", path) or {}).get("version")
        other.call("remove", path) if content is None else other.call("write", path, content, seen)

    ways = {"served": put_on_disk, "picked": PrivateFolder(page, name).put, "browser": put_from_another_tab}
    home.put = ways[kind]
    return home


@everywhere
def test_it_gives_back_every_byte_and_writes_only_over_what_was_seen(home):
    path, content = "a b/海 #1%.png", bytes(range(256))
    first = home.call("write", path, content, None)
    assert home.call("read", path) == {"bytes": list(content), "version": first}
    assert [home.read(each) for each in ("absent", "a b", f"{path}/x")] == [None] * 3

    race = "({ call }, [path, seen]) => Promise.all([1, 2].map(byte => call('write', path, [byte], seen)))"
    outcomes = home.handle.evaluate(race, [path, first])
    [(winner, second)] = [(byte, it["value"]) for byte, it in enumerate(outcomes, 1) if "value" in it]
    assert home.read(path) == bytes([winner])
    home.put(path, b"\xff")
    for target, seen in [(path, None), (path, first), (path, second), ("gone/a.md", first)]:
        with pytest.raises(ConflictError, match=target):
            home.call("write", target, b"mine", seen)
    home.call("write", "empty.md", b"", None)
    assert (home.paths(), home.read(path), home.read("empty.md")) == ([path, "empty.md"], b"\xff", b"")


@everywhere
def test_of_writes_made_at_once_each_lands_or_fails_by_itself(home):
    seen = {path: home.call("write", path, b"old", None) for path in ("a.md", "b.md", "part/c.md")}
    home.put("b.md", b"theirs")
    writes = [[path, [10, number], seen.get(path)] for number, path in enumerate([*seen, ".d.md", "é/e.md"])]
    together = "({ call }, writes) => Promise.all(writes.map(write => call('write', ...write)))"
    outcomes = home.handle.evaluate(together, writes)
    assert [each.get("isConflict") for each in outcomes] == [None, True, None, False, None]
    assert [home.read(path) for path in home.paths()] == [b"\n\0", b"theirs", b"\n\2", b"\n\4"]
    assert home.call("read", "é/e.md")["version"] == outcomes[-1]["value"]


@everywhere
def test_it_moves_and_removes_and_replaces_nothing(home):
    for path in ("a.md", "b.md"):
        home.call("write", path, path.encode(), None)
    for source, target in [("a.md", "b.md"), ("absent.md", "c.md")]:
        with pytest.raises(ConflictError):
            home.call("move", source, target)
    home.call("move", "a.md", "part/one/a.md")
    home.hears("part/one/a.md")
    home.call("move", "b.md", "B.md")
    assert (home.paths(), home.read("part/one/a.md")) == (["B.md", "part/one/a.md"], b"a.md")
    for _ in range(2):
        home.call("remove", "part/one/a.md")
    home.hears("part/one/a.md", is_there=False)
    # The folders went with their last file, so the name is free.
    home.call("write", "part", b"", None)
    assert home.paths() == ["B.md", "part"]


@everywhere
def test_it_moves_a_subfolder_whole_and_merges_none(home):
    for path in ("a/one.md", "a/deep/two.md", "a0.md", "ab/three.md"):
        home.call("write", path, path.encode(), None)
    for source, target in [("a", "ab"), ("absent", "c")]:
        with pytest.raises(ConflictError):
            home.call("moveFolder", source, target)
    for source, target in [("a", ".a"), ("..", "c"), ("", "c")]:
        with pytest.raises(RefusedError):
            home.call("moveFolder", source, target)
    home.call("moveFolder", "a", "b/c")
    home.hears("b/c/deep/two.md")
    home.hears("a/one.md", is_there=False)
    assert home.paths() == ["a0.md", "ab/three.md", "b/c/deep/two.md", "b/c/one.md"]
    assert home.read("b/c/one.md") == b"a/one.md"
    home.call("moveFolder", "b", "B")
    assert home.paths() == ["B/c/deep/two.md", "B/c/one.md", "a0.md", "ab/three.md"]


@pytest.mark.parametrize("home", ["picked"], indirect=True)
def test_a_picked_subfolder_takes_its_hidden_files_along_or_stays_whole(home, site):
    files = {"one.md": b"1", ".gitignore": b"out/", "out/two.md": b"2", ".git/HEAD": b"3"}
    for path, content in files.items():
        home.put(f"a/{path}", content)
    folder = home.put.__self__
    site.page.evaluate("name => directoryAt([name, 'a', '.git', 'refs'])", folder.name)
    before = site.page.evaluate(TREE, [folder.name, "a"])
    site.page.evaluate("""() => {
        const real = FileSystemFileHandle.prototype.move;
        let moves = 0;
        FileSystemFileHandle.prototype.move = function (...given) {
            if (++moves === 3) throw new DOMException("Held", "NoModificationAllowedError");
            return real.apply(this, given);
        };
    }""")
    with pytest.raises(RefusedError, match="another program holds it"):
        home.call("moveFolder", "a", "b/c")
    assert site.page.evaluate(TREE, [folder.name]) == {"a": before}
    home.call("moveFolder", "a", "b/c")
    assert site.page.evaluate(TREE, [folder.name]) == {"b": {"c": before}}
    assert before[".git"] == {"HEAD": "3", "refs": {}}


@everywhere
def test_only_the_notes_are_within_reach_of_all_that_is_hidden(home):
    home.call("write", "a.md", b"a", None)
    for path in (".env", "a/.git/config", "../a.md", "/a.md", ".tablacognita/../b.md"):
        for call in [("write", path, b"x", None), ("move", "a.md", path), ("remove", path)]:
            with pytest.raises(RefusedError):
                home.call(*call)
    home.put(".tablacognita/part/a.json", b"{}")
    home.hears(".tablacognita/part/a.json")
    assert (home.paths(), home.paths(notes=True)) == (["a.md"], [".tablacognita/part/a.json"])
    assert home.read(".tablacognita/part/a.json") == b"{}"


@everywhere
def test_it_tells_of_what_others_add_change_and_remove(home):
    for content in (b"one", b"and two", None):
        home.put("new/deep/a.md", content)
        home.hears("new/deep/a.md", is_there=content is not None)
        assert home.read("new/deep/a.md") == content
    assert home.paths() == []


@on_disk
def test_it_leaves_out_hidden_files_and_follows_gitignore(home):
    home.put(".gitignore", b"build/\n*.txt\n")
    home.put("part/.gitignore", b"!kept.txt\n")
    for path in (".git/a.md", ".env", "build/a.md", "part/build/a.md", "part/kept.txt", "part/log.txt"):
        home.put(path, b"secret")
    assert home.hears("part/log.txt")["ignored"]
    listed = {entry["path"]: bool(entry.get("ignored")) for entry in home.call("list")}
    assert listed == {"part/kept.txt": False, "part/log.txt": True}
    try:
        assert home.read(".env") is None
    except RefusedError as refusal:
        assert ".env" in str(refusal)  # noqa: PT017

    home.put(".gitignore", b"")
    home.hears("part/build/a.md")
    home.put("part", None)
    home.hears("part/kept.txt", is_there=False)
    assert home.paths() == ["build/a.md"]
