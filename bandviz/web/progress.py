"""Long work in small requests. The browser keeps the tally, so any worker can take any step."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from dash import html
from dash.development.base_component import Component

from bandviz.analysis.work import Work
from bandviz.errors import InputError
from bandviz.library.result import Result
from bandviz.naming import settings_named
from bandviz.web.api import Progress, Reply, Request, endpoint
from bandviz.web.parts import attributes, button
from bandviz.web.saves import saves
from bandviz.web.timetable import TIMETABLE

Planned = TypeVar("Planned", bound=Work)


def progress_bar(name: str) -> Component:
    """Progress, Stop and the download, for `bandviz.progress.mount(name, …)`."""
    parts = [
        html.Progress(**attributes(aria_label="Progress")),
        html.Span(className="quiet"),
        button("Stop", f"{name}-stop", symbol="stop-fill", id=f"{name}-stop"),
        button("CSV", f"{name}-csv", symbol="download", id=f"{name}-csv"),
    ]
    return html.Div(parts, id=f"{name}-progress", className="study-progress offstage")


def resumed(work: Planned, request: Request) -> Planned:
    """The work as far as the browser has taken it; or else a first step, for a rough result."""
    if request.progress.saved is not None:
        return work.resume(request.progress.saved)
    work.advance(TIMETABLE.slice_seconds(first=True))
    return work


def progress_of(work: Work) -> Progress:
    return Progress(done=work.done, total=work.total, saved=work.saved())


def serve_in_steps(
    name: str,
    plan: Callable[[Request], Planned],
    draw: Callable[[Planned, Request], Reply],
    refuse: Callable[[str, Request], Reply],
    result: Callable[[Planned, Request], Result],
) -> None:
    """Serve NAME, which draws the work so far, and NAME-step, which adds to it.

    The Save menu writes its `result`.
    """

    @endpoint(name)
    def view(request: Request) -> Reply:
        try:
            work = resumed(plan(request), request)
        except InputError as error:
            return replace(refuse(str(error), request), named=settings_named(str(error)))
        return replace(draw(work, request), progress=progress_of(work))

    @endpoint(f"{name}-step")
    def step(request: Request) -> Reply:
        work = resumed(plan(request), request)
        work.advance(2 * TIMETABLE.slice_seconds())
        return Reply(progress=progress_of(work))

    @saves(name)
    def so_far(request: Request) -> Result:
        return result(resumed(plan(request), request), request)
