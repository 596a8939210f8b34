"""The diagnostic panels under the Explore plot."""

from dash import html
from dash.development.base_component import Component

from bandviz.analysis.diagnostics.base import Diagnostic
from bandviz.analysis.diagnostics.registry import DIAGNOSTICS
from bandviz.errors import InputError
from bandviz.figures.work import MOST_FIGURES, OVER_THE_DATA, work_figures
from bandviz.library.studies import StudyResult
from bandviz.web.api import Reply, Request
from bandviz.web.parts import control, line, plot, section, tabs
from bandviz.web.progress import progress_bar, serve_in_steps

_PLOTS = [f"panel-plot-{index}" for index in range(MOST_FIGURES)]
_GIVE_THE_TRUTH_AWAY = ("error", "coefficients")


def panels() -> Component:
    plots = [plot(id, f"The diagnostic's chart {index}") for index, id in enumerate(_PLOTS, 1)]
    tools = [control("at"), control("reps"), progress_bar("panel")]
    parts = [
        tabs("panel", DIAGNOSTICS, "control-panel"),
        html.Div(plots, className="study-plots"),
        line("panel-summary"),
        html.Div(tools, className="panel-tools offstage"),
    ]
    return section("Why it misses", parts, id="panels")


def _plan(request: Request) -> Diagnostic:
    scene = request.scene
    if scene.panel not in DIAGNOSTICS:
        raise InputError("No panel is open.")
    if scene.panel in _GIVE_THE_TRUTH_AWAY and not scene.reveal:
        raise InputError("This panel would give the truth away. Show the truth to see it.")
    return scene.plan(DIAGNOSTICS[scene.panel], request.data)


def _draw(diagnostic: Diagnostic, request: Request) -> Reply:
    figures = work_figures(diagnostic, request.look, request.scene.reveal)
    if diagnostic.name in OVER_THE_DATA:
        figures = [request.in_own_units(figure) for figure in figures]
    lead = (
        "Simulated, with the fitted curve as the truth. "
        if request.data and diagnostic.simulates
        else ""
    )
    return Reply(
        figures=dict(zip(_PLOTS, figures, strict=False)),
        text={"panel-summary": lead + diagnostic.summary()},
    )


def _result(diagnostic: Diagnostic, request: Request) -> StudyResult:
    return StudyResult.named(request.scene.panel).so_far(request.scene, request.data, diagnostic)


serve_in_steps(
    "panel", _plan, _draw, lambda reason, _: Reply(text={"panel-summary": reason}), _result
)
