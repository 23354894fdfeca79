"""The real server in a process of its own."""

import os
import subprocess
import sys
import urllib.request
import uuid
from dataclasses import dataclass
from pathlib import Path

from accounts.owner import Owner

from .ports import reserved_port
from .waiting import eventually

ROOT = Path(__file__).resolve().parents[2]
PASSWORD = "a-long-test-passphrase-73"


@dataclass
class Account:
    email: str
    key: str
    password: str = PASSWORD


class Server:
    """`manage.py runserver`, or `command`, with its data and output in `folder`. `env` adds variables."""

    def __init__(self, folder, env=None, command=None, port=None):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = port or reserved_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = self.folder / f"output-{self.port}.log"
        self.command = command or self._manage("runserver", f"127.0.0.1:{self.port}", "--noreload")
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("TABLACOGNITA_", "DJANGO_", "DATABASE_URL", "REDIS_URL"))
        }
        own = {"TABLACOGNITA_DATA_DIR": str(self.folder), "TABLACOGNITA_RATE_LIMIT": "0"}
        # No test may open a tab in the developer's own browser.
        own["BROWSER"] = "true"
        self.env = inherited | own | (env or {})

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    def start(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(self.command, env=self.env, stdout=log, stderr=log, cwd=ROOT)
        try:
            eventually(self._is_ready, timeout=180)
        except BaseException:
            self.stop()
            raise
        return self

    def stop(self):
        self.process.terminate()
        try:
            self.process.wait(15)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()

    @property
    def key(self):
        """Standalone's."""
        return Owner(self.folder).key

    def link(self, folder_id=None):
        """Lets one browser into standalone."""
        return Owner(self.folder).link(self.url, folder_id)

    def manage(self, *arguments):
        """The output of a management command run on this server's data."""
        done = subprocess.run(self._manage(*arguments), env=self.env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def add_account(self, pro=True):
        email = f"writer-{uuid.uuid4().hex[:8]}@example.com"
        output = self.manage("adduser", email, "--password", PASSWORD, *["--pro"] * pro)
        return Account(email, output.split()[-1])

    @staticmethod
    def _manage(*arguments):
        return [sys.executable, str(ROOT / "manage.py"), *arguments]

    def _is_ready(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            urllib.request.urlopen(f"{self.url}/health", timeout=10).close()
        except OSError:
            return False
        return True
