"""Frames as the player reads them, and a plain file server for sites."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from bandviz.decks.model import Step
from bandviz.web.export.frames import ExportFrames
from bandviz.web.export.packing import unpacked


def filmed(index, reps=1000, **step):
    """A frame of an export, with the fields of its first sample beside its own."""
    frame = unpacked(ExportFrames(Step(title="A", **step), None, reps).frame(index))
    return frame | frame["samples"][0]


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def file_server(folder):
    """Python's http.server on loopback. It gives the address, with no final slash."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
