"""The start of the `bandviz` process. Its own imports are light, so that Ctrl-C is ready early."""

import io
import os
import signal
import sys
from types import FrameType


def run() -> int:
    # A shell starts its background jobs with Ctrl-C ignored, and that choice stands.
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, _interrupt)
    for stream in (sys.stdout, sys.stderr):
        # A pipe on Windows would get a code page that has no σ.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")

    from bandviz.cli.main import main

    return main()


def _interrupt(_: int, frame: FrameType | None) -> None:
    """Leave at once during an import, which can swallow KeyboardInterrupt or disguise it."""
    while frame:
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            os._exit(130)
        frame = frame.f_back
    raise KeyboardInterrupt


if __name__ == "__main__":
    sys.exit(run())
