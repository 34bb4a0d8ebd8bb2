"""A proxy on loopback that changes requests or replies as a test tells it to."""

import http.client
import threading
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_FRAMING = ("connection", "content-length", "transfer-encoding")


@dataclass
class Sent:
    method: str
    path: str
    headers: dict
    body: bytes
    retry_after: int | None = None  # if a test sets it, the proxy itself answers with 429


def _unchanged(sent, body=None):
    return body


class _Server(ThreadingHTTPServer):
    request_queue_size = 64  # workers connect all at once


@contextmanager
def faulty_proxy(port, on_request=_unchanged, on_reply=_unchanged, buffers=False):
    """Yields its URL.

    `on_request(sent)` may edit a request, or hang up by raising `ConnectionError`.
    `on_reply(sent, body)` gives the body to send on, and for a stream is called with each piece.
    """

    class Handler(BaseHTTPRequestHandler):
        disable_nagle_algorithm = True
        protocol_version = "HTTP/1.1"

        def handle(self):
            self.upstream = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
            with closing(self.upstream), suppress(OSError, http.client.HTTPException):
                super().handle()

        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            headers = {k: v for k, v in self.headers.items() if k.lower() not in _FRAMING}
            sent = Sent(self.command, self.path, headers, body)
            on_request(sent)
            if sent.retry_after is not None:
                self._send_head(429, [("Retry-After", sent.retry_after), ("Content-Length", 0)])
                return
            self.upstream.request(sent.method, sent.path, sent.body or None, sent.headers)
            with self.upstream.getresponse() as reply:
                self._pass_on(sent, reply)

        do_POST = do_DELETE = do_GET

        def _pass_on(self, sent, reply):
            headers = [pair for pair in reply.getheaders() if pair[0].lower() not in _FRAMING]
            if "event-stream" in reply.getheader("Content-Type", ""):
                self._send_head(reply.status, [*headers, ("Connection", "close")])
                for piece in iter(reply.read if buffers else reply.read1, b""):
                    self.wfile.write(on_reply(sent, piece))
            else:
                body = reply.read()
                body = body and on_reply(sent, body)
                self._send_head(reply.status, [*headers, ("Content-Length", len(body))])
                self.wfile.write(body)

        def _send_head(self, status, headers):
            self.send_response_only(status)
            for name, value in headers:
                self.send_header(name, str(value))
            self.end_headers()

        def log_message(self, *_):
            pass

    with _Server(("127.0.0.1", 0), Handler) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://127.0.0.1:{proxy.server_port}"
        finally:
            proxy.shutdown()
