"""Google and a mail server, on loopback."""

import base64
import email
import email.policy
import hashlib
import json
import re
import socketserver
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt

GOOGLE_ID, GOOGLE_SECRET = "stand-in-id", "stand-in-secret"


@contextmanager
def serving(handler, tls=None):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), handler) as server:
        server.daemon_threads, server.server_port = True, server.server_address[1]
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class Google(BaseHTTPRequestHandler):
    """Vouches at once for the claims in `server.identity`, or plays a cancelled sign-in when that is None."""

    def do_GET(self):
        asked = dict(parse_qsl(urlsplit(self.path).query))
        self.server.challenge = asked["code_challenge"]
        answer = {"code": "code"} if self.server.identity else {"error": "access_denied"}
        self.send_response(302)
        self.send_header(
            "Location", f"{asked['redirect_uri']}?{urlencode(answer | {'state': asked['state']})}"
        )
        self.end_headers()

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        proof = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest())
        assert (proof.decode().rstrip("="), form["client_secret"]) == (self.server.challenge, GOOGLE_SECRET)
        claims = {"iss": "https://accounts.google.com", "aud": GOOGLE_ID, "exp": int(time.time()) + 600}
        id_token = jwt.encode(claims | self.server.identity, "k" * 32)
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"access_token": "token", "id_token": id_token}).encode())


class Smtp(socketserver.StreamRequestHandler):
    """Puts each message in `server.inbox`."""

    def handle(self):
        self.wfile.write(b"220 stand-in\r\n")
        for command in self.rfile:
            if command.upper().startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                raw = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.inbox.append(email.message_from_bytes(raw, policy=email.policy.default))
            self.wfile.write(b"250 ok\r\n")


def link_in(text):
    return re.search(r"https?://\S+", text)[0]
