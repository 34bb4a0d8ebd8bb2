"""Running the sandbox on a socket. gevent must be patched in before the store and Flask load."""

import json
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import closing, redirect_stdout

import gevent
from gevent import monkey

from durak_api.server import listen, url_of
from durak_api.util.json_logs import configure_logging


def serve_sandbox(
    host: str, port: int, seed: int, rule_packs: Sequence[str], *, until_input_ends: bool
) -> None:
    listener = listen(host, port)
    monkey.patch_all()
    from durak_api.sandbox.app import create_sandbox_app
    from durak_api.sandbox.controls import Controls
    from durak_api.server.gevent_server import serve_until_stopped

    configure_logging("warning")
    output = sys.stdout
    # What a rule pack prints must not come before the URL.
    with redirect_stdout(sys.stderr), closing(Controls(seed, rule_packs)) as controls:
        app = create_sandbox_app(controls)
        if until_input_ends:
            gevent.spawn(_stop_when_input_ends)
        print(json.dumps({"url": url_of(listener), "seed": seed}), file=output, flush=True)
        serve_until_stopped(
            app, listener, lambda: controls.instance.release_waiters(), grace_seconds=0
        )


def _stop_when_input_ends() -> None:
    """A pipe closes however its owner ends, so a test that is killed leaves no sandbox behind."""
    while gevent.get_hub().threadpool.apply(os.read, [sys.stdin.fileno(), 4096]):
        pass
    signal.raise_signal(signal.SIGTERM)
