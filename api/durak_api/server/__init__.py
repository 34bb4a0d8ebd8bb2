"""Running the application on a real socket.

The parent process imports neither the store nor Flask: gevent must patch the standard library in
each worker before they are loaded.
"""

import importlib.util
import os
import socket
import subprocess
import sys
import time
from dataclasses import asdict

from durak_api.settings import Settings, SetupError, variable

_BIND_PATIENCE_SECONDS = 1.5  # the workers of a server that was just killed may still be exiting


def serve(settings: Settings) -> None:
    listener = listen(settings.host, settings.port)
    _preflight(settings)
    print(f"Durak is at {url_of(listener)} (Ctrl-C stops it)", flush=True)
    if importlib.util.find_spec("gunicorn") is None:  # as on Windows
        from durak_api.server.single import run
    else:
        from durak_api.server.forking import run
    run(settings, listener)


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    give_up = time.monotonic() + _BIND_PATIENCE_SECONDS
    while True:
        try:
            return socket.create_server((host, port), family=family, backlog=2048)
        except (OSError, TypeError) as error:
            if time.monotonic() > give_up:
                cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
                advice = "Choose another with --host or --port."
                raise SetupError(f"Cannot listen on {host}:{port}: {cause}. {advice}") from None
        time.sleep(0.1)


def _preflight(settings: Settings) -> None:
    """Set up the store and the key in a child, so that a fault is one line and not a boot loop."""
    env = {**os.environ, **{variable(name): str(v) for name, v in asdict(settings).items()}}
    command = [sys.executable, "-P", "-m", "durak_api.server.preflight"]
    child = subprocess.run(command, env=env, stdout=subprocess.PIPE, encoding="utf-8", check=False)
    if child.returncode:
        raise SetupError(child.stdout.strip() or "The server could not start.")
