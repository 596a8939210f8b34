"""A real server and a real browser, for browser tests and benchmarks."""

import os
import re
import shutil
import subprocess
import sys
import threading
import urllib.request
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import sync_playwright
from werkzeug.exceptions import NotFound
from werkzeug.middleware.http_proxy import ProxyMiddleware
from werkzeug.serving import make_server

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class Server:
    url: str
    process: subprocess.Popen

    def stop(self):
        self.process.terminate()
        self.process.wait(30)
        self.process.stdout.close()


@contextmanager
def serving(
    *flags, port=0, workers=2, env=None, command=(sys.executable, "-m", "bandviz"), cwd=ROOT
):
    """`bandviz serve` on loopback. Its `url` has no final slash."""
    arguments = [*command, "serve", "--port", str(port), "--workers", str(workers), *flags]
    process = subprocess.Popen(
        arguments, cwd=cwd, env=os.environ | (env or {}), stdout=subprocess.PIPE, text=True
    )
    server = Server("", process)
    try:
        server.url = re.search(r"http://\S+", process.stdout.readline()).group().rstrip("/")
        with urllib.request.urlopen(f"{server.url}/healthz", timeout=60) as reply:
            assert reply.read() == b"OK"
        yield server
    finally:
        server.stop()


@contextmanager
def stripping_proxy(server, prefix):
    """In front of `server`, as JupyterHub's is: it serves `prefix` alone, and takes that off."""
    origin = server.url.removesuffix(prefix)
    proxy = ProxyMiddleware(NotFound(), {prefix: {"target": origin, "remove_prefix": True}})
    listening = make_server("127.0.0.1", 0, proxy, threaded=True)
    threading.Thread(target=listening.serve_forever, daemon=True).start()
    try:
        yield Server(f"http://127.0.0.1:{listening.port}{prefix}", server.process)
    finally:
        listening.shutdown()
        listening.server_close()


def chromium_path():
    """$CHROMIUM, or one on PATH; None leaves Playwright to use its own."""
    # The headless shell, where there is one, opens a page for half the work.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=flags)
        yield browser
        browser.close()
