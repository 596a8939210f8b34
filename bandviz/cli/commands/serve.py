"""Serve the dashboard."""

import argparse
import threading
import webbrowser

from bandviz.errors import InputError

DEFAULT_PORT = 8050


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, help=f"default: {DEFAULT_PORT}, or any free one")
    parser.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1, this machine only")
    parser.add_argument("--workers", type=int, default=2, help="processes (default: 2)")
    parser.add_argument("--prefix", help="serve under this URL path, such as /stats101/")
    parser.add_argument("--open", action="store_true", help="open the browser")


def run(options: argparse.Namespace) -> None:
    from bandviz.web.app import create_app, url_prefix
    from bandviz.web.server import listen, serve

    port = DEFAULT_PORT if options.port is None else options.port
    if not 0 <= port <= 65535:
        raise InputError(f"port must be from 0 to 65535; got {port}.")
    if not 1 <= options.workers <= 64:
        raise InputError(f"workers must be from 1 to 64; got {options.workers}.")
    prefix = url_prefix(options.prefix)
    listener = listen(options.host, port, or_any_port=options.port is None)
    application = create_app(prefix).server
    host = f"[{options.host}]" if ":" in options.host else options.host
    address = f"http://{host}:{listener.getsockname()[1]}{prefix}"
    print(f"bandviz is at {address} (Ctrl+C stops it)", flush=True)
    if options.open:
        # In a thread, because a text-mode browser would block until it is closed.
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    serve(application, listener, options.workers)
