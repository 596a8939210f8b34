"""The control that chooses where a page's data come from."""

from dash import html
from dash.development.base_component import Component

from bandviz.analysis.sources import OwnData, Simulation
from bandviz.web.parts import control


def source_picker(downloads: bool = True) -> Component:
    """The top of the controls on pages that show a sample; the browser fills it.

    Without `downloads` of the scene's set, it offers the figure alone.
    """
    own = [key for key in OwnData.possible_keys() if key not in Simulation.possible_keys()]
    parts = [html.Div(id="source-bar"), *(control(key, optional=True) for key in own)]
    return html.Div(parts, id="source-picker", className="with-set" if downloads else "")
