"""A proxy that drops, delays and repeats requests and replies."""

import http.client
import random
import threading
import time
from collections import Counter
from contextlib import closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

FAULTS = (
    "drop request",
    "drop reply",
    "cut reply",
    "delay",
    "repeat",
    "repeat late",
    "bad gateway",
)
STALLS = ("stall request", "stall reply")


@contextmanager
def flaky_proxy(port, rate=0.15, faults=FAULTS):
    """Yields its URL, and a count of the faults that it has caused to POSTs. Pages are spared."""
    rng, caused, late, closing_down = random.Random(0), Counter(), [], threading.Event()
    # The nth POST always meets the same fault, however many polls the machine's speed puts between.
    luck, drawing = {method: random.Random(method) for method in ("GET", "POST")}, threading.Lock()

    def next_fault(method):
        with drawing:
            return luck[method].choice(faults) if luck[method].random() < rate else None

    def forward(method, path, body, headers):
        with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as upstream:
            upstream.request(method, path, body, headers)
            reply = upstream.getresponse()
            return reply.status, reply.getheader("Content-Type", ""), reply.read()

    class Handler(BaseHTTPRequestHandler):
        protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            request = (self.command, self.path, body, dict(self.headers))
            fault = next_fault(self.command) if self.path.startswith("/v1/") else None
            caused[fault] += self.command == "POST"
            self.close_connection = fault in ("drop request", "drop reply", "cut reply", *STALLS)
            if fault == "stall request":
                closing_down.wait()
            if fault in ("drop request", "stall request"):
                return
            if fault == "delay":
                time.sleep(rng.uniform(0, 0.05))
            if fault == "repeat":
                forward(*request)
            status, kind, content = forward(*request)
            if fault == "stall reply":
                closing_down.wait()
            if fault == "repeat late" and self.command == "POST":
                late.append(threading.Timer(rng.uniform(0, 0.3), forward, request))
                late[-1].start()
            if fault == "bad gateway":
                status, kind, content = 502, "text/html", b"<h1>Bad Gateway</h1>"
            if fault == "delay":
                time.sleep(rng.uniform(0, 0.05))
            if fault not in ("drop reply", "stall reply"):
                with suppress(OSError):
                    self.send_response(status)
                    self.send_header("Content-Type", kind)
                    self.send_header("Content-Length", str(len(content)))
                    self.end_headers()
                    self.wfile.write(content[:10] if fault == "cut reply" else content)

        do_POST = do_GET

        def log_message(self, *_):
            pass

    class Proxy(ThreadingHTTPServer):
        request_queue_size = 128

    with Proxy(("127.0.0.1", 0), Handler) as proxy:
        threading.Thread(target=proxy.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{proxy.server_port}", caused
        finally:
            closing_down.set()
            proxy.shutdown()
            for timer in late:
                timer.join()
