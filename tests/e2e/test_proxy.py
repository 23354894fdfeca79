"""The deployment in docs/running.md: its nginx configuration, before two workers on Redis and PostgreSQL."""

import json
import re
import shutil
import ssl
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx2
import pytest

from tests.support.agent import Agent
from tests.support.command import command_server, run
from tests.support.ports import reserved_port
from tests.support.server import ROOT
from tests.support.services import Postgres, Redis
from tests.support.tab import Tab, sign_in
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow

SURROUNDINGS = """
daemon off; master_process off; pid nginx.pid; events {}
http {
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path unused; uwsgi_temp_path unused; scgi_temp_path unused;
    include site.conf;
}
"""
CERTIFICATE = """openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost
    -addext subjectAltName=DNS:localhost -keyout privkey.pem -out fullchain.pem"""


@contextmanager
def nginx(folder, port, upstream_port):
    """Only the ports and the certificate's folder differ from the manual."""
    [site] = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs/running.md").read_text(), re.DOTALL)
    for documented, here in {
        "listen 443": f"listen 127.0.0.1:{port}",
        "127.0.0.1:8000": f"127.0.0.1:{upstream_port}",
        "/etc/letsencrypt/live/write.example.com": str(folder),
    }.items():
        assert documented in site
        site = site.replace(documented, here)
    (folder / "site.conf").write_text(site)
    (folder / "nginx.conf").write_text(SURROUNDINGS)
    subprocess.run(CERTIFICATE.split(), cwd=folder, check=True, capture_output=True)
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    with subprocess.Popen(
        [program, "-p", folder, "-c", "nginx.conf", "-g", "error_log error.log warn;"]
    ) as process:
        try:
            eventually((folder / "nginx.pid").exists)
            yield
        finally:
            process.terminate()


@pytest.fixture
def site(tmp_path, monkeypatch):
    port = reserved_port()
    address = f"https://localhost:{port}"
    with Redis() as redis, Postgres() as postgres:
        env = {"REDIS_URL": redis.url, "DATABASE_URL": postgres.url, "TABLACOGNITA_PUBLIC_URL": address}
        server = command_server(tmp_path, "serve", "--workers=2", env=env)
        with server, nginx(tmp_path, port, server.port):
            monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "fullchain.pem"))
            yield server, address


def test_a_writer_and_agents_work_through_nginx_and_nothing_rests_on_its_disk(site, new_profile, tmp_path):
    server, address = site
    account = server.add_account()
    page = new_profile(ignore_https_errors=True).new_page()
    sign_in(page, address, account)
    tab = Tab(page).wait_connected()
    tab.open("# Through the proxy\n")
    assert all(cookie["secure"] for cookie in page.context.cookies())

    chapter = "A line of the book.\n\n" * 70_000
    for mode in ["legacy", "auto"]:
        with Agent(address, account.key, mode=mode) as agent:
            agent.call("append", text=f"Hello, {mode}.")
            assert f"Hello, {mode}." in tab.shown()
    with Agent(address, account.key, mode="legacy") as agent:
        agent.call("append", text=chapter)
    assert (tmp_path / "error.log").read_text() == ""
    assert tab.save().count(b"A line of the book.") == 70_000

    env = {"TABLACOGNITA_KEY": account.key, "SSL_CERT_FILE": str(tmp_path / "fullchain.pem")}
    ping = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"})
    reply = json.loads(run(server, "stdio", "--url", address, env=env, input=ping).stdout)
    assert reply == {"jsonrpc": "2.0", "id": 1, "result": {}}

    trust = ssl.create_default_context()
    refused = httpx2.post(f"{address}/mcp", verify=trust)
    assert f"{address}/.well-known/" in refused.headers["WWW-Authenticate"]
    assert httpx2.get(f"{server.url}/accounts/login/").headers["Location"] == f"{address}/accounts/login/"


def test_machines_that_start_together_migrate_once(tmp_path):
    with Postgres() as postgres, ThreadPoolExecutor() as pool:
        env = {"DATABASE_URL": postgres.url, "TABLACOGNITA_SECRET_KEY": "the-same-on-every-machine-" * 3}
        machines = [command_server(tmp_path / name, env=env) for name in "ab"]
        done = list(pool.map(lambda it: run(it, "manage", "adduser", f"{it.port}@example.com"), machines))
    assert [it.returncode for it in done] == [0, 0]
    assert sum("Preparing the database" in it.stderr for it in done) == 1
