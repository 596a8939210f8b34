"""One module for each page, with its `PAGE`. `result_page` makes one from a `Result` alone."""

from collections.abc import Callable, Sequence
from typing import Any

from dash.development.base_component import Component

from bandviz.errors import InputError
from bandviz.fitting.fit import Fit
from bandviz.results.result import Result
from bandviz.scene.sources import Simulation
from bandviz.web.api import Refusal, Reply, Request, endpoint
from bandviz.web.checks import with_residual_checks
from bandviz.web.counter import NO_TARGET, counter_card, counter_target
from bandviz.web.finding import badge, finding
from bandviz.web.page import Page, Save
from bandviz.web.parts import (
    controls_in,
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
    """A page of `controls`, the result's plot and finding, a counter and Save.

    The experiment's other settings are in the drawer, while they act. `more` is for `Page`.
    """

    def layout() -> Component:
        # The source's picker and the counter's card have controls of their own.
        placed = {*controls, *controls_in(source_picker()), "replicate"}
        experiment = dict.fromkeys(["set", *method_keys(), *Simulation.possible_keys()])
        drawer = [key for key in experiment if key not in placed]
        return page_body(
            sidebar([source_picker(placed=controls), *controls], drawer, optional=drawer),
            [
                showcase(
                    plot("main-plot", title, "main"),
                    finding(["finding"], ["summary", "count-verdict"]),
                )
            ],
            *(with_residual_checks(counter_card()) if counter else ()),
        )

    @endpoint(name)
    def view(request: Request) -> Reply:
        try:
            shown, explained = result(request), request.scene.reveal and not request.data
            target = NO_TARGET if request.data else counter_target(shown.claim, explained)
            return Reply(
                figures={"main-plot": shown.draw(request.look)},
                text={
                    "finding": _finding_of(shown),
                    "summary": shown.summary(),
                    **badge(shown.claim, shown.setup if explained else None),
                },
                inactive=request.idle(),
                data={"target": target},
            )
        except InputError as error:
            raise Refusal(error, request.idle()) from error

    saves(name)(result)
    return Page(name, title, order, layout, counter=counter, saves=[Save(name, title)], **more)


def _finding_of(result: Result) -> str:
    """A fit says whether it covers; any other result leads with its summary's first line."""
    return (isinstance(result, Fit) and result.finding()) or result.summary().partition("\n")[0]
