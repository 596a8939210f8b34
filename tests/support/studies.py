"""Following a study or a panel in the browser."""

import csv

from tests.support.pages import save, settle


def progress(page, name, condition):
    """(done, total) once the JavaScript `condition` on `state`, `done` and `total` holds."""
    script = f"""() => {{
        const {{state, done, total}} = document.getElementById("{name}-progress").dataset;
        return ({condition}) && [+done, +total];
    }}"""
    return tuple(page.wait_for_function(script, polling=20, timeout=60_000).json_value())


def finish(page, name):
    progress(page, name, "state === 'finished'")
    settle(page)


def download_rows(page, name):
    # A panel is one of several things that Explore can save.
    file = save(page, "csv", subject=name if name == "panel" else None)
    return list(csv.DictReader(file.decode().splitlines()))
