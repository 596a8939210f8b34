"""A stand-in for NASA's archive, on loopback, and files in its format."""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np

from bandviz.cmb.spectrum import concordance, simulated_errors


def spectrum_file(last=900, errors=simulated_errors):
    """Made-up numbers in the archive's layout: comments, then l, D_l, the error and two parts."""
    ell = np.arange(2.0, last + 1)
    known = np.minimum(ell, 1500)
    error = errors(np.minimum(ell, 900))
    power = concordance(known) + error * np.random.default_rng(last).normal(size=len(ell))
    rows = [
        f"{m:12.0f}{d:15.4f}{e:15.4f}{e / 2:15.4f}{e / 2:15.4f}\n"
        for m, d, e in zip(ell, power, error, strict=True)
    ]
    return ("# A test spectrum\n# Column 1 = multipole moment l\n" + "".join(rows)).encode()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        archive = self.server
        archive.requests.append(self.path)
        if archive.stall == "before":
            archive.closing.wait(10)
            return
        if archive.trickle:
            self._trickle(archive.trickle)
            return
        self.send_response(archive.status)
        if archive.length:
            self.send_header("Content-Length", archive.length)
        self.end_headers()
        try:
            self.wfile.write(archive.body)
        except ConnectionError:
            return
        if archive.stall == "after":
            archive.closing.wait(10)

    def _trickle(self, start):
        with suppress(ConnectionError):
            self.wfile.write(start)
            while not self.server.closing.wait(0.05):
                self.wfile.write(b"1")

    def log_message(self, *_):
        pass


@contextmanager
def local_archive():
    """Set `body`, `status`, `length` and `stall` on the result; read its `url` and `requests`.

    With `trickle`, the reply is those bytes and then one more at a time, without end.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as archive:
        archive.url = f"http://127.0.0.1:{archive.server_port}"
        archive.body, archive.status = spectrum_file(), 200
        archive.length = archive.stall = archive.trickle = None
        archive.requests, archive.closing = [], threading.Event()
        thread = threading.Thread(target=archive.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield archive
        finally:
            archive.closing.set()
            archive.shutdown()
            thread.join()
