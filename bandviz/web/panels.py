"""The diagnostic panels under the Explore plot."""

from dash import html
from dash.development.base_component import Component

from bandviz.diagnostics import DIAGNOSTICS
from bandviz.diagnostics.base import Diagnostic
from bandviz.errors import InputError
from bandviz.web.api import Reply, Request
from bandviz.web.parts import control, line, plot, section, tabs
from bandviz.web.progress import progress_bar, serve_in_steps

_PLOTS = [f"panel-plot-{index}" for index in range(3)]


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


def offered_panels(request: Request) -> list[str] | None:
    """The panels that have something to show for this set; None in a drag, to save the time."""
    if request.body.get("dragging") is True:
        return None
    return [name for name in DIAGNOSTICS if _can_show(name, request)]


def _can_show(name: str, request: Request) -> bool:
    if DIAGNOSTICS[name].gives_truth_away and not request.scene.reveal:
        return False
    try:
        return not DIAGNOSTICS[name](request.scene, setup=request.setup).unavailable()
    except InputError:
        return False


def _plan(request: Request) -> Diagnostic:
    scene = request.scene
    if scene.panel not in DIAGNOSTICS:
        raise InputError("No panel is open.")
    if DIAGNOSTICS[scene.panel].gives_truth_away and not scene.reveal:
        raise InputError("This panel would give the truth away. Show the truth to see it.")
    return DIAGNOSTICS[scene.panel](scene, setup=request.setup)


def _draw(diagnostic: Diagnostic, request: Request) -> Reply:
    lead = (
        "Simulated, with the fitted curve as the truth. "
        if request.data and diagnostic.simulates
        else ""
    )
    return Reply(
        figures=dict(zip(_PLOTS, diagnostic.draw_charts(request.look), strict=False)),
        text={"panel-summary": lead + diagnostic.sentence()},
    )


serve_in_steps("panel", _plan, _draw, lambda reason, _: Reply(text={"panel-summary": reason}))
