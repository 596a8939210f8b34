"""Long work in small requests. The browser keeps the tally, so any worker can take any step."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from dash import html
from dash.development.base_component import Component

from bandviz.coverage.study import Study
from bandviz.errors import InputError
from bandviz.results.result import Result
from bandviz.web.api import Progress, Reply, Request, endpoint, settings_named
from bandviz.web.parts import attributes, button
from bandviz.web.saves import saves
from bandviz.web.timetable import TIMETABLE

Planned = TypeVar("Planned", bound=Study)


def progress_bar(name: str) -> Component:
    """Progress and Stop, for `bandviz.progress.mount(name, …)`."""
    parts = [
        html.Progress(**attributes(aria_label="Progress")),
        html.Span(className="quiet"),
        button("Stop", f"{name}-stop", symbol="stop-fill", id=f"{name}-stop"),
    ]
    return html.Div(parts, id=f"{name}-progress", className="study-progress offstage")


def resumed(study: Planned, request: Request) -> Planned:
    """The study as far as the browser has taken it; or else a first step, for a rough result."""
    if request.progress.saved is not None:
        return study.resume(request.progress.saved)
    study.advance(TIMETABLE.slice_seconds(first=True))
    return study


def progress_of(study: Study) -> Progress:
    return Progress(done=study.done, total=study.total, saved=study.saved())


def serve_in_steps(
    name: str,
    plan: Callable[[Request], Planned],
    draw: Callable[[Planned, Request], Reply],
    refuse: Callable[[str, Request], Reply],
) -> None:
    """Serve NAME, which draws the study so far, and NAME-step, which adds to it."""

    @endpoint(name)
    def view(request: Request) -> Reply:
        try:
            study = resumed(plan(request), request)
        except InputError as error:
            return replace(refuse(error.message, request), named=settings_named(error.message))
        return replace(draw(study, request), progress=progress_of(study))

    @endpoint(f"{name}-step")
    def step(request: Request) -> Reply:
        study = resumed(plan(request), request)
        # Without saved progress, it has just had a first step.
        if request.progress.saved is not None:
            study.advance(2 * TIMETABLE.slice_seconds())
        return Reply(progress=progress_of(study))

    @saves(name)
    def so_far(request: Request) -> Result:
        return resumed(plan(request), request)
