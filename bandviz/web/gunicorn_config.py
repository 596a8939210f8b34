"""gunicorn's settings, for `bandviz serve` and for `-c python:bandviz.web.gunicorn_config`."""

import gc
import socket
from contextlib import suppress
from typing import Any

from bandviz.web.timetable import TIMETABLE

# Threads let a worker answer a slider while it runs a counter's batch.
threads = 8
# Students pause between moves; a connection that closes under a request delays it.
keepalive = 75
control_socket_disable = True


def pre_fork(server: Any, worker: Any) -> None:
    """A new worker would stall while its collector touched, and so copied, all that it inherits."""
    gc.freeze()


def pre_request(worker: Any, request: Any) -> None:
    """A crowded worker lets its connections go, so that others can take them.

    Otherwise the workers that outlive a restart would keep every student.
    """
    if TIMETABLE.crowded:
        request.force_close()


def post_request(worker: Any, request: Any, environ: dict[str, Any], response: Any) -> None:
    """gunicorn's one loop would wait for the client to close too, and hold up all the others.

    That wait drains a request's unread bytes, and an answered request has none.
    """
    if response and response.status_code == 200 and response.should_close():
        with suppress(OSError):
            environ["gunicorn.socket"].shutdown(socket.SHUT_RD)
