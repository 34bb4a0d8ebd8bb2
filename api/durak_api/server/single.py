"""One process on gevent's own server, for systems that gunicorn does not run on."""

import contextlib
import socket

from gevent import monkey

from durak_api.settings import Settings, SetupError
from durak_api.util.json_logs import configure_logging


def run(settings: Settings, listener: socket.socket) -> None:
    if settings.workers > 1:
        raise SetupError("Several workers need gunicorn, which does not run on this system.")
    monkey.patch_all()
    from durak_api.http.app import create_app
    from durak_api.server.gevent_server import serve_until_stopped
    from durak_api.server.hang_ups import watch_for_hang_up
    from durak_api.service.assembly import Service

    configure_logging(settings.log_level)
    with contextlib.closing(Service(settings)) as service:
        app = create_app(service, watch_for_hang_up)
        serve_until_stopped(app, listener, service.follower.release_waiters, grace_seconds=3)
