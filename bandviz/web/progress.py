"""Long work in small requests. The browser keeps the tally, so any worker can take any step."""

from collections.abc import Callable
from typing import TypeVar

from dash import html
from dash.development.base_component import Component

from bandviz.analysis.work import Work
from bandviz.errors import InputError
from bandviz.library.studies import rows_csv
from bandviz.web.api import SLICE_SECONDS, Reply, Request, endpoint
from bandviz.web.parts import attributes, button

Planned = TypeVar("Planned", bound=Work)


def progress_bar(name: str) -> Component:
    """Progress, Stop and the download, for `bandviz.progress.mount(name, …)`."""
    return html.Div(
        [
            html.Progress(**attributes(aria_label="Progress")),
            html.Span(className="quiet"),
            button("Stop", f"{name}-stop", symbol="stop-fill", id=f"{name}-stop"),
            button("CSV", f"{name}-csv", symbol="download", id=f"{name}-csv"),
        ],
        id=f"{name}-progress",
        className="study-progress offstage",
    )


def serve_in_steps(
    name: str,
    plan: Callable[[Request], Planned],
    draw: Callable[[Planned, Request], Reply],
    refuse: Callable[[str, Request], Reply],
) -> None:
    """Serve NAME, which draws the work so far; NAME-step, which adds to it; and NAME-csv.

    Each reply's `data["tally"]` goes back in the next request. Without one, NAME takes the first
    step itself, so that a moving slider shows a rough result at once.
    """

    def resumed(request: Request) -> Planned:
        work = plan(request)
        if request.body.get("tally") is not None:
            return work.resume(request.text("tally"))
        work.advance(SLICE_SECONDS)
        return work

    @endpoint(name)
    def view(request: Request) -> Reply:
        try:
            work = resumed(request)
        except InputError as error:
            return refuse(str(error), request)
        reply = draw(work, request)
        reply.data |= _progress(work)
        return reply

    @endpoint(f"{name}-step", background=True)
    def step(request: Request) -> Reply:
        work = resumed(request)
        work.advance(2 * SLICE_SECONDS)
        return Reply(data=_progress(work))

    @endpoint(f"{name}-csv")
    def download(request: Request) -> Reply:
        return Reply(data={"csv": rows_csv(resumed(request).rows())})


def _progress(work: Work) -> dict[str, object]:
    return {"tally": work.saved(), "done": work.done, "total": work.total}
