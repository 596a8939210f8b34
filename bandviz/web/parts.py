"""Pieces of layout that pages share."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import dash_bootstrap_components as dbc
from dash import html
from dash.development.base_component import Component

from bandviz.analysis.sources import Simulation
from bandviz.sets.registry import SETS


def attributes(**values: Any) -> dict[str, Any]:
    """data-* and aria-* attributes, written with underscores; those that are None are left out."""
    return {key.replace("_", "-"): value for key, value in values.items() if value is not None}


def icon(name: str) -> Component:
    return html.I(className=f"bi bi-{name}", **attributes(aria_hidden="true"))


def button(
    label: str,
    action: str | None = None,
    *,
    sets: Mapping[str, Any] | None = None,
    symbol: str | None = None,
    icon_only: bool = False,
    primary: bool = False,
    **more: Any,
) -> Component:
    """A button that raises `action` in the page's script, or `sets` scene keys."""
    words = html.Span(label, className="visually-hidden" if icon_only else "button-label")
    return html.Button(
        [icon(symbol), words] if symbol else words,
        type="button",
        title=label if icon_only else None,
        className=f"btn btn-sm {'btn-primary' if primary else 'btn-quiet'}",
        **attributes(data_action=action, data_sets=sets and json.dumps(sets)),
        **more,
    )


def link(label: str, address: str, class_name: str = "", **more: Any) -> Component:
    """A link to a page, such as "lessons?deck=…". Pages share a folder, so it needs no prefix."""
    page = attributes(data_page="")
    return html.A(label, href=f"./{address}", className=class_name, **page, **more)


def control(key: str, *, optional: bool = False, options: Iterable[str] | None = None) -> Component:
    """The place of a setting's control, which the browser builds from the declaration.

    While inactive, an `optional` control is hidden, and any other dimmed. `options` narrows a menu.
    """
    return html.Div(
        id=f"control-{key}",
        className="control optional inactive" if optional else "control",
        **attributes(data_key=key, data_options=options and " ".join(options)),
    )


def method_keys(names: Iterable[str] = SETS) -> list[str]:
    """The settings that any of these methods can read."""
    return list(dict.fromkeys(key for name in names for key in SETS[name].possible_keys()))


def other_controls(keys: Iterable[str], placed: Collection[str]) -> list[Component]:
    """For those of `keys` that the page has not `placed`, a control that shows while it acts."""
    return [control(key, optional=True) for key in dict.fromkeys(keys) if key not in placed]


def simulation_controls(placed: Collection[str]) -> list[Component]:
    """The parameters of truths, designs and noise laws that the page has not `placed`."""
    return other_controls(Simulation.possible_keys(), {*placed, *Simulation.declared()})


def sidebar(main: Sequence[Component], drawer: Sequence[Component] = ()) -> Component:
    more = [html.Details([html.Summary("More settings"), *drawer], id="drawer")] if drawer else []
    return html.Section(
        [*main, *more], className="sidebar pane", **attributes(aria_label="Settings")
    )


def plot(id: str, label: str, class_name: str = "") -> Component:
    """The place of a figure; `label` names it for a screen reader."""
    return html.Div(id=id, className=f"plot {class_name}", **attributes(data_label=label))


def table(header: Sequence[Any], rows: Iterable[Sequence[Any]]) -> Component:
    head = html.Thead(html.Tr([html.Th(cell, scope="col") for cell in header]))
    body = html.Tbody([html.Tr([html.Td(cell) for cell in row]) for row in rows])
    return dbc.Table([head, body], size="sm", class_name="figures")  # type: ignore[no-any-return]


def page_body(left: Component, centre: Sequence[Component], *right: Component) -> Component:
    """Controls, then the plot and what belongs under it, then an optional column beside it."""
    columns = [left, html.Div(list(centre), className="centre")]
    beside = [html.Div(list(right), className="beside")] if right else []
    return html.Div([*columns, *beside], className="columns")
