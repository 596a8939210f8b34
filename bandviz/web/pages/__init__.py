"""One module for each page, with its `PAGE`. `result_page` makes one from a `Result` alone."""

from collections.abc import Callable, Sequence
from typing import Any

from dash.development.base_component import Component

from bandviz.errors import InputError
from bandviz.results.result import Result
from bandviz.scene.sources import Simulation
from bandviz.web.api import Refusal, Reply, Request, endpoint
from bandviz.web.checks import with_residual_checks
from bandviz.web.counter import NO_TARGET, counter_card, counter_target
from bandviz.web.page import Page, Save
from bandviz.web.parts import (
    controls_in,
    line,
    method_keys,
    page_body,
    plot,
    showcase,
    sidebar,
    source_picker,
)
from bandviz.web.saves import saves


def result_page(
    name: str,
    title: str,
    order: int,
    result: Callable[[Request], Result],
    controls: Sequence[str],
    counter: str | None = "coverage",
    **more: Any,
) -> Page:
    """A page of `controls`, the result's plot and summary, a counter and Save.

    The experiment's other settings are in the drawer, while they act. `more` is for `Page`.
    """

    def layout() -> Component:
        # The source's picker and the counter's card have controls of their own.
        placed = {*controls, *controls_in(source_picker()), "replicate"}
        experiment = dict.fromkeys(["set", *method_keys(), *Simulation.possible_keys()])
        drawer = [key for key in experiment if key not in placed]
        return page_body(
            sidebar([source_picker(placed=controls), *controls], drawer, optional=drawer),
            [showcase(plot("main-plot", title, "main"), line("sentence", "summary"))],
            *(with_residual_checks(counter_card()) if counter else ()),
        )

    @endpoint(name)
    def view(request: Request) -> Reply:
        try:
            shown = result(request)
            return Reply(
                figures={"main-plot": shown.draw(request.look)},
                text={"summary": shown.summary()},
                inactive=request.idle(),
                data={"target": NO_TARGET if request.data else counter_target(shown.claim)},
            )
        except InputError as error:
            raise Refusal(error, request.idle()) from error

    saves(name)(result)
    return Page(name, title, order, layout, counter=counter, saves=[Save(name, title)], **more)
