"""`durak serve` with a bare Flask application in place of the product."""

from typing import Any

from durak_api.cli import main
from durak_api.server import forking


def _bare_flask(application: object) -> Any:
    from flask import Flask

    app = Flask(__name__)
    app.add_url_rule("/empty", "empty", lambda: "", methods=["POST"])
    return app


if __name__ == "__main__":
    forking._Application.load = _bare_flask  # type: ignore[method-assign, assignment]
    main()
