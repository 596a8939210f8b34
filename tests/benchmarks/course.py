"""The whole built-in course as a static site: its size, its build, and its first picture."""

import io
import re
import time
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

from bandviz.cli.main import main
from bandviz.decks.files import lessons
from tests.support.benchmark import Row
from tests.support.export import file_server
from tests.support.live import chromium

LIMIT = 60e6
FETCHED = "performance.getEntries().reduce((sum, entry) => sum + (entry.encodedBodySize ?? 0), 0)"


def run(*arguments):
    with redirect_stdout(io.StringIO()) as printed:
        assert main(list(map(str, arguments))) == 0
    return printed.getvalue()


def first_picture_bytes(folder, lesson):
    with file_server(folder) as address, chromium() as browser:
        page = browser.new_page()
        page.goto(f"{address}/{lesson}/")
        page.wait_for_selector("#main-plot .cartesianlayer path", state="attached")
        return page.evaluate(FETCHED)


def measure():
    lesson = next(iter(lessons()))
    with TemporaryDirectory() as temporary:
        site, export, began = (
            Path(temporary, "site"),
            Path(temporary, "a.html"),
            time.process_time(),
        )
        frames, estimate = re.search(
            r"(\S+) frames: about (\S+ MB)", run("site", "-o", site)
        ).groups()
        seconds = time.process_time() - began
        size = sum(path.stat().st_size for path in site.rglob("*") if path.is_file())
        result = f"{size / 1e6:.1f} MB, estimated as {estimate}"
        yield Row(f"The course as a site, {frames} frames", result, "under 60 MB", size < LIMIT)
        yield Row("Building it, with one job", f"{seconds:.0f} s of CPU")
        run("export", lesson, "-o", export)
        fetched, most = first_picture_bytes(site, lesson), export.stat().st_size
        target = f"at most its export's {most / 1e6:.1f} MB"
        yield Row("Lesson 1's first picture", f"{fetched / 1e6:.1f} MB", target, fetched <= most)
