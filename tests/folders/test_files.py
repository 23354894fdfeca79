"""What is read and written in an opened folder, and what never is."""

import errno
import os
import stat
import subprocess
import sys
from contextlib import suppress

import pytest

from tablacognita.folders import disk, listing
from tablacognita.folders.errors import Conflict, FolderError, OutOfReach
from tablacognita.folders.folder import Folder, version_of
from tablacognita.folders.lone_file import LoneFile
from tablacognita.folders.watcher import Watcher
from tests.support.server import ROOT
from tests.support.standalone import write_files
from tests.support.waiting import eventually

OLD = version_of(b"old")


@pytest.fixture(autouse=True)
def no_bin(monkeypatch):
    """This process's bin is the developer's own. test_served.py has the real one, in a server."""
    monkeypatch.setattr("tablacognita.folders.folder.send2trash", os.unlink)


@pytest.fixture
def root(tmp_path):
    write_files(tmp_path, {"outside/secret.md": "secret"})
    return write_files(tmp_path.resolve() / "book", {"a.md": "old"})


@pytest.fixture
def folder(root):
    return Folder(root, root / "data")


@pytest.fixture(params=["unnamed drafts", "no links"])
def any_disk(request, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EPERM, "No links here")

    if request.param == "no links":
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)
        monkeypatch.setattr(os, "link", refuse)


def everything_in(root):
    return sorted(place.relative_to(root).as_posix() for place in root.rglob("*"))


@pytest.mark.parametrize("in_repository", [True, False])
def test_the_list_leaves_out_what_is_hidden_or_linked_and_flags_what_git_ignores(root, folder, in_repository):
    names = ["b/c.md", "b/draft.md", "b/keep.log", "x.log", "node_modules/p/r.md", ".env", "b/.obsidian/a.md"]
    write_files(root, dict.fromkeys([*names, ".tablacognita/notes/a.md/1.json", "data/standalone.key"], ""))
    write_files(
        root, {".gitignore": "*.log\nnode_modules\n.tablacognita", "b/.gitignore": "/draft.md\n!keep.log"}
    )
    write_files(root.parent, {".gitignore": "*"})
    if in_repository:
        (root / ".git").mkdir()
    (root / "link").symlink_to(root.parent / "outside")
    (root / "link.md").symlink_to(root / "a.md")
    os.mkfifo(root / "pipe.md")
    files, folders = folder.listing()
    flags = {"a.md": False, "b/c.md": False, "b/draft.md": True, "b/keep.log": False, "x.log": True}
    assert ({path: entry.is_ignored for path, entry in files.items()}, folders) == (flags, {"", "b"})
    assert folder.ignored_among(flags) == {"b/draft.md", "x.log"}
    assert [*folder.listing(notes=True).files] == [".tablacognita/notes/a.md/1.json"]
    assert [folder.read(path) for path in ["pipe.md", "b", "a.md/x", "absent.md"]] == [None] * 4


def test_no_subfolder_moves_that_is_a_link_or_holds_the_servers_own_data(root):
    write_files(root, {"home/data/standalone.key": "secret"})
    (root / "out").symlink_to(root.parent / "outside")
    for path in ("home", "home/data", "out"):
        with pytest.raises(OutOfReach):
            Folder(root, root / "home/data").move_folder(path, "moved")
    assert not os.path.lexists(root / "moved")


def test_nothing_outside_or_hidden_can_be_reached(root, folder):
    outside = root.parent / "outside"
    write_files(root, {".git/config": "secret", "data/standalone.key": "secret"})
    links = {"out": outside, "s.md": outside / "secret.md", "g": ".git", "new.md": outside / "new.md"}
    for name, target in (links | {".tablacognita": outside}).items():
        (root / name).symlink_to(target)
    before = everything_in(root.parent)
    for path in [
        *["../outside/secret.md", "b/../../outside/secret.md", str(outside / "secret.md"), "..\\x", "a\0.md"],
        *["", ".", "b//c.md", "b/", ".git/config", "b/.tablacognita/x", ".tablacognita/../.git/config"],
        *["out/secret.md", "out/new/x.md", "s.md", "g/config", "new.md", ".tablacognita/secret.md"],
        "data/standalone.key",
    ]:
        for action, *arguments in [
            (folder.read, path),
            (folder.write, path, b"x", None),
            (folder.write, path, b"x", version_of(b"secret")),
            (folder.move, path, "taken.md"),
            (folder.move, "a.md", path),
            (folder.remove, path),
        ]:
            with pytest.raises(OutOfReach):
                action(*arguments)
    assert (everything_in(root.parent), folder.listing(notes=True).files) == (before, {})


def test_a_write_keeps_permissions_and_replaces_only_what_was_seen(root, folder, any_disk):
    (root / "a.md").chmod(0o640)
    for path, seen in [("a.md", None), ("a.md", version_of(b"other")), ("b.md", OLD), ("a.md/b.md", None)]:
        with pytest.raises(Conflict):
            folder.write(path, b"new", seen)
    with (root / "a.md").open("rb") as reader:
        folder.write("a.md", b"new", OLD)
        assert reader.read() == b"old"
    folder.write("b/c/d.md", b"", None)
    assert (folder.read("a.md"), stat.S_IMODE((root / "a.md").stat().st_mode)) == (b"new", 0o640)
    assert (root / "b/c/d.md").stat().st_mode == (root.parent / "outside/secret.md").stat().st_mode
    assert everything_in(root) == ["a.md", "b", "b/c", "b/c/d.md"]


@pytest.mark.parametrize("mode", [0o600, 0o755])
def test_a_deleted_file_that_is_put_back_has_its_permissions(root, folder, mode):
    (root / "a.md").chmod(mode)
    for content, comes_back in [(b"old", True), (b"another file", False)]:
        folder.remove("a.md")
        folder.write("a.md", content, None)
        assert (stat.S_IMODE((root / "a.md").stat().st_mode) == mode) == comes_back


@pytest.mark.parametrize(
    ("step", "by_renaming"), [("take_permissions_of", False), ("take_permissions_of", True), ("named", False)]
)
def test_a_change_during_a_write_wins(root, folder, monkeypatch, step, by_renaming):
    original = getattr(disk.Draft, step)

    def interrupted(*arguments):
        monkeypatch.undo()
        if by_renaming:
            write_files(root, {"theirs": "theirs"}).joinpath("theirs").replace(root / "a.md")
        else:
            (root / "a.md").write_text("theirs")
        return original(*arguments)

    monkeypatch.setattr(disk.Draft, step, interrupted)
    with pytest.raises(Conflict):
        folder.write("a.md", b"ours", OLD)
    assert (folder.read("a.md"), everything_in(root)) == (b"theirs", ["a.md"])


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux tells that a file is open for writing")
@pytest.mark.parametrize("step", ["take_permissions_of", "named"])
def test_a_program_that_has_begun_to_write_is_waited_for(root, folder, monkeypatch, step):
    original = getattr(disk.Draft, step)

    def interrupted(*arguments):
        monkeypatch.undo()
        theirs = (root / "a.md").open("a")
        monkeypatch.setattr(disk.time, "sleep", lambda _: (theirs.write(" and theirs"), theirs.close()))
        return original(*arguments)

    monkeypatch.setattr(disk.Draft, step, interrupted)
    with pytest.raises(Conflict):
        folder.write("a.md", b"ours", OLD)
    assert folder.read("a.md") == b"old and theirs"


def test_changes_on_both_sides_of_the_last_instant_are_both_kept(root, folder, monkeypatch):
    named, texts = disk.Draft.named, iter(["just before", "just after"])

    def interrupted(draft):
        if text := next(texts, None):
            (root / "a.md").write_text(text)
        return named(draft)

    monkeypatch.setattr(disk.Draft, "named", interrupted)
    with pytest.raises(Conflict):
        folder.write("a.md", b"ours", OLD)
    assert [folder.read(path) for path in everything_in(root)] == [b"just before", b"just after"]


def test_a_failure_names_its_cause_and_changes_nothing(root, folder, any_disk, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        for path, seen in [("a.md", OLD), ("b/c.md", None)]:
            with pytest.raises(FolderError, match="the disk is full"):
                folder.write(path, b"new", seen)
    with pytest.raises(FolderError, match="name is too long"):
        folder.move("a.md", "b/" + "x" * 300)
    (root / "a.md").chmod(0o444)
    with pytest.raises(FolderError, match="it is read-only"):
        folder.write("a.md", b"new", OLD)
    assert (folder.read("a.md"), everything_in(root)) == (b"old", ["a.md"])
    root.rename(root.with_name("moved"))
    for action in [folder.listing, lambda: folder.read("a.md"), lambda: folder.write("b.md", b"", None)]:
        with pytest.raises(FolderError, match="is gone"):
            action()
    assert not root.exists()


KILLED_WRITE = """
import os, pathlib, sys
from tablacognita.folders.folder import Folder, version_of
setattr(os, sys.argv[1], lambda *_: os._exit(9))
Folder(pathlib.Path(sys.argv[2]), pathlib.Path("/none")).write("a.md", b"new", version_of(b"old"))
"""


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_killed_write_leaves_the_old_text_and_no_draft(root, folder, monkeypatch, step):
    assert subprocess.run([sys.executable, "-c", KILLED_WRITE, step, root], cwd=ROOT).returncode == 9
    if step == "replace" or sys.platform != "linux":
        folder.listing()
        assert len(everything_in(root)) == 2, "A draft that may be in use stays"
        monkeypatch.setattr(disk, "STARTED_AT", disk.time.time() + 1)
        folder.listing()
    assert (folder.read("a.md"), everything_in(root)) == (b"old", ["a.md"])


def test_a_move_never_replaces_and_folders_go_with_their_last_file(root, folder, any_disk):
    write_files(root, {"b/c/d.md": "other"})
    for path, to in [
        ("a.md", "b/c/d.md"),
        ("a.md", "b"),
        ("a.md", "a.md"),
        ("absent.md", "e.md"),
        ("b", "e"),
    ]:
        with pytest.raises(Conflict):
            folder.move(path, to)
    folder.move("a.md", "A.md")
    folder.move("b/c/d.md", "e/d.md")
    assert everything_in(root) == ["A.md", "e", "e/d.md"]
    for path in ["e", "e/d.md", "A.md", "A.md"]:
        folder.remove(path)
    assert (root.exists(), everything_in(root)) == (True, [])


def test_a_lone_file_comes_with_its_pictures_and_no_neighbours(root):
    text = '![](img/a%20b.png) ![x](<./c (1).JPG> "t") ![[d.svg|20]] <img src="e.gif"> ![](../outside/f.png)'
    pictures = ["c (1).JPG", "d.svg", "e.gif", "img/a b.png"]
    others = [
        "other.png",
        "b.md",
        "../outside/f.png",
        ".tablacognita/notes/b.md/1.json",
        ".tablacognita/notes/a.md/1.json",
    ]
    write_files(root, dict.fromkeys([*pictures, *others], "old") | {"a.md": f"{text} [b](b.md)"})
    lone = LoneFile(root / "a.md", root / "data")
    assert sorted(lone.listing().files) == ["a.md", *pictures]
    assert [*lone.listing(notes=True).files] == [".tablacognita/notes/a.md/1.json"]
    lone.write("img/pasted.png", b"new", None)
    for action, *arguments in [
        (lone.read, "b.md"),
        (lone.read, ".tablacognita/notes/b.md/1.json"),
        (lone.write, "new.md", b"", None),
        (lone.write, "other.png", b"", OLD),
        (lone.remove, "other.png"),
        (lone.move, "a.md", "z.md"),
    ]:
        with pytest.raises(OutOfReach, match=r"Only “a\.md” was opened"):
            action(*arguments)


@pytest.mark.parametrize("system_watches", [True, False])
def test_odd_names_and_a_system_out_of_watches_do_not_end_the_watching(
    root, folder, monkeypatch, system_watches
):
    def refuse(*_, **__):
        raise OSError("OS file watch limit reached")

    if not system_watches:
        monkeypatch.setattr("watchfiles.watch", refuse)
    heard = set()
    watcher = Watcher(folder, lambda news: heard.update(news or []))
    try:
        eventually(lambda: watcher.is_current if system_watches else watcher.files)
        with suppress(OSError):  # Some disks take only UTF-8.
            write_files(root, {os.fsdecode(b"caf\xe9.md"): ""})
        for path in ["b.md", "c/d.md"]:
            write_files(root, {path: ""})
            eventually(lambda path=path: path in heard)
        assert heard == {"b.md", "c/d.md"}
    finally:
        watcher.stop()


def test_a_file_made_while_the_folder_is_listed_is_ignored_only_if_git_says_so(root, folder, monkeypatch):
    ask_git = listing._kept_by_git

    def ask_git_and_then_make_files(*arguments):
        kept = ask_git(*arguments)
        monkeypatch.setattr(listing, "_kept_by_git", ask_git)
        write_files(root, {"b.md": "", "private.md": ""})
        return kept

    write_files(root, {".gitignore": "private.md"})
    watcher = Watcher(folder, lambda news: None)
    try:
        eventually(lambda: watcher.is_current)
        monkeypatch.setattr(listing, "_kept_by_git", ask_git_and_then_make_files)
        write_files(root, {".gitignore": "private.md\n"})
        eventually(lambda: "private.md" in watcher.files)
        watcher.notice(["b.md", "private.md"])
        ignored = {path: entry.is_ignored for path, entry in watcher.files.items()}
        assert ignored == {"a.md": False, "b.md": False, "private.md": True}
    finally:
        watcher.stop()


def test_a_subfolder_that_cannot_be_read_is_left_out(root):
    write_files(root, {"locked/b.md": "", "open/c.md": ""})
    (root / "locked").chmod(0)
    # Root reads anything, so it becomes nobody, for whom the folders above may be shut too.
    script = """
import os, pathlib, sys
from tablacognita.folders.folder import Folder
root = sys.argv[1]
if not os.geteuid():
    os.chroot(root), os.chdir(root := "/"), os.setuid(65534)
print(*sorted(Folder(pathlib.Path(root), pathlib.Path("/none")).listing().files))
"""
    try:
        assert subprocess.check_output([sys.executable, "-c", script, root], cwd=ROOT) == b"a.md open/c.md\n"
    finally:
        (root / "locked").chmod(0o700)
