"""Run the dashboard: under gunicorn, or on Windows, which lacks it, in one threaded process."""

import logging
import socket
import sys
from typing import Any

import flask

from bandviz.errors import InputError
from bandviz.web import gunicorn_config


def listen(host: str, port: int, or_any_port: bool = False) -> socket.socket:
    """Bind first, so that a busy port is one clear line and a browser can connect at once."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        if or_any_port:
            return listen(host, 0)
        raise InputError(f"Cannot listen on {host}:{port}: {error.strerror}.") from None


def serve(application: flask.Flask, listener: socket.socket, workers: int) -> None:
    if sys.platform == "win32":
        from werkzeug.serving import make_server

        # As under gunicorn, requests are not logged: a counter makes dozens a second.
        logging.getLogger("werkzeug").setLevel(logging.WARNING)
        host, port = listener.getsockname()[:2]
        make_server(host, port, application, threaded=True, fd=listener.fileno()).serve_forever()
        return

    from gunicorn.app.base import BaseApplication

    options = vars(gunicorn_config) | {
        "bind": f"fd://{listener.detach()}",
        "workers": workers,
        "loglevel": "warning",
        "graceful_timeout": 3,
    }

    class Server(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name in options.keys() & self.cfg.settings.keys():
                self.cfg.set(name, options[name])

        def load(self) -> Any:
            return application

    Server().run()
