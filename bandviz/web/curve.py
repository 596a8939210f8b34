"""The bar above Explore's plot, while the truth is typed or drawn."""

from dash import html
from dash.development.base_component import Component

from bandviz.errors import InputError
from bandviz.model.drawn import HAND_STEPS, MAX_HANDLES, trace
from bandviz.web.api import Reply, Request, endpoint
from bandviz.web.parts import attributes, button, button_row, control

BAR_KEYS = ("formula", "joins")
_HINT = "Drag a handle, or pull the curve to add one. Double-click removes it."
_KEYBOARD = "Arrows move it, finely with Shift. Enter adds a handle, and Delete removes this one."


def own_curve_buttons() -> Component:
    """For the sidebar, under the menu of truths."""
    return button_row(
        button("Type it", "type-formula", symbol="keyboard", id="type-formula"),
        button("Draw it", "draw-it", symbol="pencil", id="draw-it"),
        id="own-curve",
    )


def curve_bar() -> Component:
    parts = [
        *(control(key, optional=True) for key in BAR_KEYS),
        button("Undo", "undo-drawing", symbol="arrow-counterclockwise", id="undo-drawing"),
        button("Flatten", "flatten", symbol="dash-lg", id="flatten"),
        html.P(_HINT, id="drawing-hint", className="quiet"),
        html.P(_KEYBOARD, id="handle-keys", hidden=True),
    ]
    limits = attributes(data_steps=HAND_STEPS, data_most=MAX_HANDLES)
    return html.Div(parts, id="curve-bar", className="offstage", **limits)


@endpoint("trace-truth")
def trace_truth(request: Request) -> Reply:
    """Handles that follow the truth on show."""
    sample, scene = request.setup.sample(), request.scene
    if sample.truth is None:
        raise InputError("Your data have no known truth to draw from.")
    return Reply(data={"handles": trace(sample.grid, sample.truth, scene.sigma, scene.joins)})
