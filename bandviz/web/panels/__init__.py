"""The diagnostic panels under the Explore plot."""

from dash import html
from dash.development.base_component import Component


def panels() -> Component:
    return html.Div(id="panels")
