"""What the test targets do about missing programs, with a package manager that only takes notes."""

import os
import pty
import shutil
import subprocess

import pytest

from tests.support.server import ROOT


@pytest.fixture
def install(tmp_path):
    """Gives the installer's result, and what it asked of apt-get. `answer` is typed at a terminal."""
    for program in ("sh", "env", "id", "grep"):
        (tmp_path / program).symlink_to(shutil.which(program))
    notes = tmp_path / "notes"
    notes.touch()
    for program, script in {"apt-get": f'echo "$@" >> {notes}', "sudo": '"$@"', "redis-server": ""}.items():
        (tmp_path / program).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / program).chmod(0o755)

    def run(*programs, answer=None, **env):
        keyboard, terminal = pty.openpty()
        os.write(keyboard, f"{answer}\n".encode())
        done = subprocess.run(
            ["sh", ROOT / "tests/install-programs.sh", *programs],
            env={"PATH": str(tmp_path)} | env,
            stdin=subprocess.DEVNULL if answer is None else terminal,
            capture_output=True,
            text=True,
        )
        os.close(keyboard)
        os.close(terminal)
        return done, notes.read_text()

    return run


@pytest.mark.parametrize("how", [{}, {"answer": "y"}, {"answer": "n", "CI": "true"}])
def test_it_says_what_is_missing_and_installs_only_that(install, how):
    done, asked = install("redis", "pandoc", "libreoffice", **how)
    packages = "--no-install-recommends pandoc libreoffice-writer libreoffice-math python3-uno\n"
    assert done.returncode == 0
    assert packages in done.stdout
    assert asked.endswith(packages)


@pytest.mark.parametrize("answer", ["n", ""])
def test_at_a_terminal_it_installs_nothing_without_a_yes(install, answer):
    done, asked = install("pandoc", answer=answer)
    assert (done.returncode, asked) == (1, "")
    assert "Nothing was installed" in done.stderr


def test_it_is_silent_when_nothing_is_missing(install):
    done, asked = install("redis")
    assert (done.returncode, done.stdout, asked) == (0, "", "")
