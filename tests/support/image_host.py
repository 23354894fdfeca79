"""Another site, on loopback, that answers every request with an image and remembers being asked."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

IMAGE = b'<svg xmlns="http://www.w3.org/2000/svg" width="40" height="300"/>'


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        self.send_response(200)
        self.send_header("Content-Type", "image/svg+xml")
        self.send_header("Access-Control-Allow-Origin", "*")
        self.end_headers()
        self.wfile.write(IMAGE)

    def log_message(self, *_):
        pass


@contextmanager
def image_host():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as host:
        host.requests = []
        host.name = f"localhost:{host.server_port}"
        host.url = f"http://{host.name}"
        threading.Thread(target=host.serve_forever, args=[0.02], daemon=True).start()
        yield host
        host.shutdown()
