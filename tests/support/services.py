"""Real Redis and PostgreSQL on loopback, each with a folder that lasts for its `with` block."""

import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import psycopg
import redis

from .ports import reserved_port
from .waiting import eventually


def find_program(name):
    # Debian and Homebrew keep PostgreSQL's server programs off the PATH.
    beside = [*Path("/usr/lib/postgresql").glob("*/bin"), *Path("/opt/homebrew/opt").glob("postgresql*/bin")]
    found = shutil.which(name, path=os.pathsep.join([*map(str, sorted(beside)[::-1]), os.environ["PATH"]]))
    assert found, f"{name} is not installed, and these tests need it"
    return found


class Service:
    user = None
    stop_signal = signal.SIGTERM

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="tablacognita-service-"))
        self.port = reserved_port()
        self.log = self.folder / "output.log"
        self.prepare()
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def prepare(self):
        pass

    def start(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self.command(), stdout=log, stderr=log, cwd=self.folder, user=self.user
            )
        eventually(self._is_ready, timeout=120)

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait(60)

    def _is_ready(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            self.greet()
        except (redis.ConnectionError, psycopg.OperationalError):
            return False
        return True


class Redis(Service):
    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        # Uncompressed, so that a search of the dump would find any text in it.
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--rdbcompression", "no"]
        return [find_program("redis-server"), *options]

    def greet(self):
        with redis.Redis.from_url(self.url) as client:
            client.ping()

    def dump(self):
        with redis.Redis.from_url(self.url) as client:
            client.save()
        return (self.folder / "dump.rdb").read_bytes()


class Postgres(Service):
    # It refuses to run as root.
    user = "nobody" if os.getuid() == 0 else None
    # Its "fast" shutdown, which does not wait for clients to leave.
    stop_signal = signal.SIGINT

    @property
    def url(self):
        return f"postgres://tablacognita@127.0.0.1:{self.port}/postgres"

    def prepare(self):
        if self.user:
            shutil.chown(self.folder, self.user)
        options = ["--username=tablacognita", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"]
        self._run("initdb", "data", *options)

    def command(self):
        return [
            find_program("postgres"),
            "-D",
            "data",
            "-h",
            "127.0.0.1",
            "-p",
            str(self.port),
            "-k",
            "",
            "-F",
        ]

    def greet(self):
        psycopg.connect(self.url).close()

    def dump(self):
        return self._run("pg_dump", self.url)

    def _run(self, program, *arguments):
        command = [find_program(program), *arguments]
        done = subprocess.run(command, cwd=self.folder, user=self.user, capture_output=True)
        assert done.returncode == 0, done.stderr
        return done.stdout
