"""A folder over HTTP and its socket, on the real server and the real watcher."""

import json
import shutil
import sys

import httpx2
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.support.command import command_server, failure, run
from tests.support.standalone import own_bin, write_files
from tests.support.waiting import eventually


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    with command_server(data, "standalone", env=own_bin(data)) as server:
        yield server
    assert "Traceback" not in server.log.read_text()


class Page:
    """Does what ServedHome does, on a path that it opens with the command."""

    def __init__(self, server, path):
        link = run(server, "open", str(path), f"--port={server.port}").stdout.strip()
        self.key, self.url = server.key, f"{server.url}/folders/{link.rpartition('=')[2]}"
        self.headers = {"Authorization": f"Bearer {server.key}"}

    def get(self, action, **query):
        return httpx2.get(f"{self.url}/{action}", params=query, headers=self.headers)

    def post(self, action, content=b"", **query):
        return httpx2.post(f"{self.url}/{action}", params=query, headers=self.headers, content=content)

    def search(self, *words):
        return sorted(self.post("search", json.dumps(words)).json())

    def __enter__(self):
        self.socket = connect(f"{self.url.replace('http', 'ws')}/watch").__enter__()
        self.socket.send(self.key)
        assert self.socket.recv(30) == "[]"
        self.files = {entry["path"]: entry for entry in self.get("list").json()}
        return self

    def __exit__(self, *_):
        self.socket.close()

    def hear_of(self, *paths):
        """Takes news until it has named them all. None stands for the news that anything may have changed."""
        waiting = set(paths)
        while waiting:
            for path, entry in json.loads(self.socket.recv(30)) or [(None, None)]:
                waiting.discard(path)
                self.files[path] = entry

    def flags(self):
        return {path: entry.get("ignored", False) for path, entry in self.files.items() if entry}


def test_files_go_both_ways_and_rest_nowhere_else(server, tmp_path):
    page, text = Page(server, tmp_path), b"<script>quillwort</script>" * 200_000
    version = page.post("write", text, path="é +&#/a.html").json()
    reply = page.get("read", path="é +&#/a.html")
    assert (reply.content, reply.headers["ETag"]) == (text, f'"{version}"')
    assert (reply.headers["Content-Type"], reply.headers["X-Content-Type-Options"]) == (
        "application/octet-stream",
        "nosniff",
    )
    assert "sandbox" in reply.headers["Content-Security-Policy"]
    assert (tmp_path / "é +&#/a.html").read_bytes() == text
    assert page.post("write", b"quillwort", path="é +&#/a.html").status_code == 409
    assert page.get("read", path="../quillwort").status_code == 403
    assert page.get("remove", path="é +&#/a.html").status_code == 404
    assert page.post("search", b'{"quillwort').status_code == 400
    assert page.get("read", path="absent.md").status_code == 204
    assert not [
        file for file in server.folder.rglob("*") if file.is_file() and b"quillwort" in file.read_bytes()
    ]


def test_only_the_key_reaches_a_folder_and_only_while_it_is_open(server, tmp_path):
    page = Page(server, write_files(tmp_path, {"a.md": "text"}))
    cookies = httpx2.get(server.link()).cookies
    assert httpx2.get(f"{page.url}/list", cookies=cookies).status_code == 401
    for foreign in [{"Origin": "http://127.0.0.1:1"}, {"Host": "other.example"}]:
        assert httpx2.get(f"{page.url}/list", headers=page.headers | foreign).status_code == 401
    with connect(f"{page.url.replace('http', 'ws')}/watch") as socket:
        socket.send("tc_wrong")
        with pytest.raises(ConnectionClosed):
            socket.recv(30)
    assert page.get("list").is_success
    assert run(server, "close", str(tmp_path)).stdout == "Closed.\n"
    assert "not open on this computer" in page.get("read", path="a.md").json()["error"]
    assert "is not open" in failure(server, "close", str(tmp_path))


def test_the_command_says_what_it_cannot_open(server, tmp_path):
    write_files(tmp_path, {"a.pdf": ""})
    causes = {tmp_path / "a.pdf": "ends in .md", tmp_path / "b": "does not exist", server.folder: "own data"}
    for path, cause in causes.items():
        assert cause in failure(server, "open", str(path), f"--port={server.port}")


def test_the_watcher_follows_files_folders_and_what_git_ignores(server, tmp_path):
    root = write_files(tmp_path / "book", {"a.md": "1", ".gitignore": "*.log\nbuild/", "build/x.md": ""})
    with Page(server, root) as page:
        write_files(root, {"a.md": "22", "b/c/d.md": "", "x.log": "", "build/y.md": "", ".git/HEAD": ""})
        page.hear_of("a.md", "b/c/d.md", "x.log")
        write_files(root, {"b/c/e.log": "", ".tablacognita/a.md.json": ""})
        page.hear_of("b/c/e.log", ".tablacognita/a.md.json")
        (root / "b").rename(root / "f")
        page.hear_of("b/c/d.md", "f/c/d.md")
        shutil.rmtree(root / "f/c")
        write_files(root, {"f/c/g.md": ""})
        page.hear_of("f/c/d.md", "f/c/g.md")
        write_files(root, {"f/c/h.md": "", ".gitignore": "a.md\nbuild/"})
        page.hear_of("f/c/h.md", "x.log", "a.md")
        kept = ["f/c/g.md", "f/c/h.md", "x.log", ".tablacognita/a.md.json"]
        assert page.flags() == dict.fromkeys(kept, False) | {"a.md": True}

        root.rename(tmp_path / "away")
        page.hear_of(None)
        assert "is gone" in page.get("list").json()["error"]
        (tmp_path / "away").rename(root)
        page.hear_of(None)
        write_files(root, {"f/back.md": ""})
        page.hear_of("f/back.md")


def test_a_lone_files_watcher_tells_of_its_pictures_and_no_neighbour(server, tmp_path):
    write_files(tmp_path, {"a.md": "", "img/p.png": ""})
    with Page(server, tmp_path / "a.md") as page:
        write_files(tmp_path, {"b.md": "", "a.md": "![](img/p.png)"})
        page.hear_of("a.md", "img/p.png")
        assert sorted(page.files) == ["a.md", "img/p.png"]


def test_several_files_come_together_but_none_that_is_out_of_reach(server, tmp_path):
    page = Page(
        server, write_files(tmp_path / "book", {"a.md": "One\n", "b.md": "", ".env": "x", "../out.md": "x"})
    )
    paths = b'["a.md", ".env", "../out.md", "none.md", "b.md"]'
    line, _, contents = page.post("read-several", paths).content.partition(b"\n")
    assert ([part and part[1] for part in json.loads(line)], contents) == ([4, None, None, None, 0], b"One\n")


@pytest.mark.parametrize(
    "body", [b"a.md", b'[["a.md", null, 3]]\nab', b'[["a.md", null, -1], ["b.md", null, 1]]']
)
def test_several_files_that_do_not_add_up_are_not_written(server, tmp_path, body):
    assert Page(server, tmp_path).post("write-several", body).status_code == 400
    assert not list(tmp_path.iterdir())


def test_a_subfolder_moves_with_what_is_hidden_or_ignored_and_is_watched_there(server, tmp_path):
    inside = {".gitignore": "build/\n*.txt\n", "a.md": "", "build/out.md": "", "log.txt": ""}
    write_files(tmp_path / "old/part", inside)
    with Page(server, tmp_path) as page:
        assert page.post("move-folder", path="old/part", to="old/part/in").status_code == 400
        assert page.post("move-folder", path="old/part", to="new").status_code == 204
        files = [path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*") if path.is_file()]
        assert sorted(files) == [f"new/{path}" for path in inside]
        assert not (tmp_path / "old").exists()
        write_files(tmp_path, {"new/b.md": ""})
        page.hear_of("old/part/a.md", "new/a.md", "new/b.md")
        assert page.flags() == {"new/a.md": False, "new/b.md": False, "new/log.txt": True}


def test_news_of_a_saved_document_gives_the_version_that_it_has_then(server, tmp_path):
    with Page(server, tmp_path) as page:
        version = page.post("write", b"ours", path="a.md").json()
        page.hear_of("a.md")
        assert page.files["a.md"]["version"] == version
        write_files(tmp_path, {"a.md": "them"})
        theirs = page.get("read", path="a.md").headers["ETag"].strip('"')
        while page.files["a.md"]["version"] != theirs:
            page.hear_of("a.md")


def test_a_search_sees_through_what_may_stand_inside_a_word(server, tmp_path):
    spellings = ["**I**nfix", "[in](a_(b).md)fix", "in\u00adfix", "in\ufb01x", "\u0130nfix"]
    files = {f"{number}.md": text for number, text in enumerate(spellings)}
    page = Page(server, write_files(tmp_path, files | {"apart.md": "in fix"}))
    assert (page.search("infix"), page.search("a_(b).md")) == (list(files), ["1.md"])


def test_a_search_names_too_many_rather_than_too_few_and_follows_changes(server, tmp_path):
    unsure = {"latin.md": "café".encode("latin-1"), "wide.md": "other".encode("utf-16-le")}
    files = {"a.md": "The CAFÉ on\r\nΟΔΟΣ Straße", "b.md": "cafe\u0301", "c.md": "Tea", "d.png": "café"}
    page = Page(server, write_files(tmp_path, files | unsure))
    assert page.search("café") == ["a.md", "b.md", *unsure]
    with page:
        assert page.search("οδος", "STRASSE", "café on\nοδ") == ["a.md", *unsure]
        page.post("write", b"tea", path="e.md")
        assert page.search("TEA") == ["c.md", "e.md", *unsure]
        write_files(tmp_path, {"c.md": "Ale"})
        eventually(lambda: page.search("tea") == ["e.md", *unsure])


@pytest.mark.skipif(sys.platform != "linux", reason="Only there is the bin a folder that a test can choose")
def test_a_deleted_file_goes_to_the_bin_or_stays(server, tmp_path):
    note = ".tablacognita/notes/work.md/one.json"
    page = Page(server, write_files(tmp_path, {"work.md": "Years of it", note: "{}"}))
    trash = server.folder / "Trash"
    shutil.rmtree(trash, ignore_errors=True)
    trash.write_text("A file, where the bin should be")
    refusal = page.post("remove", path="work.md").json()["error"]
    assert "could not be moved to the system's bin" in refusal
    assert (tmp_path / "work.md").exists()

    trash.unlink()
    for path in ["work.md", note]:
        assert page.post("remove", path=path).is_success
    assert [file.read_text() for file in (trash / "files").iterdir()] == ["Years of it"]
    assert not list(tmp_path.iterdir())
