"""Pieces of layout that pages share."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import dash_bootstrap_components as dbc
from dash import html
from dash.development.base_component import Component

from bandviz.scene import SETTINGS
from bandviz.scene.sources import OwnData, Simulation
from bandviz.sets.registry import SETS
from bandviz.web.glossary import explained

# How simulated noise departs from the independent normal kind, in every page's drawer.
NOISE_KEYS = ("noise_law", "spread", "correlation")
_TABLE_SAVES = {
    "csv": "Numbers as CSV",
    "scene": "Numbers with their scene",
    "python": "Copy as Python",
}
_FIGURE_SAVES = {kind: f"Figure as {kind.upper()}" for kind in ("pdf", "svg", "png", "html")} | {
    "gif": "Animation as GIF"
}


def attributes(**values: Any) -> dict[str, Any]:
    """data-* and aria-* attributes, written with underscores; those that are None are left out."""
    return {key.replace("_", "-"): value for key, value in values.items() if value is not None}


def button(
    label: str,
    action: str,
    *,
    symbol: str | None = None,
    icon_only: bool = False,
    primary: bool = False,
    **more: Any,
) -> Component:
    """A button that raises `action` in the page's script."""
    words = html.Span(label, className="visually-hidden" if icon_only else "button-label")
    icon = html.I(className=f"bi bi-{symbol}", **attributes(aria_hidden="true"))
    style = {"size": "sm", "color": "primary" if primary else "quiet"}
    title = label if icon_only else None
    return dbc.Button([icon, words] if symbol else words, name=action, title=title, **style, **more)  # type: ignore[no-any-return]


def button_row(*buttons: Component, **more: Any) -> Component:
    return html.Div(list(buttons), className="button-row", **more)


def tabs(key: str, kinds: Mapping[str, Any], id: str, class_name: str = "offstage") -> Component:
    """A button for each of the `kinds` that the setting `key` names. The browser marks one."""
    buttons = [button(kinds[name].label, "tab", value=name, id=f"{key}-{name}") for name in kinds]
    named = attributes(data_tabs=key, aria_label=SETTINGS[key].label)
    return html.Div(buttons, id=id, className=f"tabs {class_name}", role="group", **named)


def link(
    label: str | list[Component], address: str, class_name: str = "", **more: Any
) -> Component:
    """A link to a page, such as "lessons?deck=…". Pages share a folder, so it needs no prefix."""
    page = attributes(data_page="")
    return html.A(label, href=f"./{address}", className=class_name, **page, **more)


def control(key: str, *, optional: bool = False, options: Iterable[str] | None = None) -> Component:
    """The place of a setting's control, which the browser builds from the declaration.

    An `optional` control starts hidden, until a reply says that it acts. `options` narrows a menu.
    """
    return html.Div(
        id=f"control-{key}",
        className="control optional inactive" if optional else "control",
        **attributes(data_key=key, data_options=options and " ".join(options)),
    )


def controls_in(layout: Component) -> dict[str, list[str]]:
    """The keys of a layout's controls, each with its `options` if they are narrowed."""
    return {
        key: getattr(part, "data-options", "").split()
        for part in layout._traverse()  # type: ignore[no-untyped-call]
        if (key := getattr(part, "data-key", None))
    }


def method_keys(names: Iterable[str] = SETS) -> list[str]:
    """The settings that any of these methods can read."""
    return list(dict.fromkeys(key for name in names for key in SETS[name].possible_keys()))


def sidebar(
    main: Sequence[Component | str], drawer: Sequence[str], optional: Iterable[str] = ()
) -> Component:
    """A page's controls, most of them named by their keys. `optional` ones show while they act."""
    hidden = set(optional)

    def placed(part: Component | str) -> Component:
        return control(part, optional=part in hidden) if isinstance(part, str) else part

    more = html.Details([html.Summary("More settings"), *map(placed, drawer)], id="drawer")
    return section("Settings", [_sheet_bar(), *map(placed, main), more], "sidebar")


def _sheet_bar() -> Component:
    """It shows on small screens only."""
    toggle = button("Settings", "sheet", symbol="chevron-up", id="sheet-toggle")
    tally: list[Component | str] = [html.Span(id="sheet-rate"), " ", html.Span(id="sheet-count")]
    return html.Div([toggle, html.P(tally, id="sheet-tally")], id="sheet-bar")


def simulation_keys(placed: Iterable[str]) -> list[str]:
    """The parameters of truths, designs and noise laws that the page has not `placed`."""
    taken = {*placed, *Simulation.declared()}
    return [key for key in Simulation.possible_keys() if key not in taken]


def save_menu() -> Component:
    """`bandviz.saving` fills in its choices, from what the page offers."""
    tables, figures = (
        [dbc.DropdownMenuItem(label, id=f"save-{kind}") for kind, label in saves.items()]
        for saves in (_TABLE_SAVES, _FIGURE_SAVES)
    )
    subjects, sizes = html.Fieldset(id="save-subjects"), html.Fieldset(id="save-sizes")
    items = [subjects, *tables, dbc.DropdownMenuItem(divider=True), sizes, *figures]
    look = {"toggle_class_name": "btn-quiet", "size": "sm", "align_end": True}
    return dbc.DropdownMenu(items, id="save", label="Save", **look)  # type: ignore[no-any-return]


def source_picker(placed: Iterable[str] = ()) -> Component:
    """The choice of data, beside the Save menu."""
    forget = "Forget these data and simulate"
    close = html.Button(name="forget-data", id="source-forget", className="btn-close", title=forget)
    parts = [
        html.Div([html.Strong(), close, html.Span(className="quiet")], id="source-name"),
        html.Div(button("Back to your data", "back-to-data"), id="source-back", hidden=True),
        button_row(
            button("Your data…", "open-data", symbol="table", id="source-open"), save_menu()
        ),
    ]
    own = [key for key in OwnData.possible_keys() if key not in ("seed", *placed)]
    controls = [control(key, optional=True) for key in own]
    controls.insert(own.index("log_x") + 1, html.P(id="log-advice"))
    return html.Div([*parts, *controls], id="source-picker")


def section(label: str, parts: Any, class_name: str = "", **more: Any) -> Component:
    """A part of the page that a screen reader lists by its `label`."""
    return html.Section(
        parts, className=f"pane {class_name}", **attributes(aria_label=label), **more
    )


def showcase(*parts: Component) -> Component:
    """A page's main plot, with its finding. It takes all the height that is left."""
    return html.Div(list(parts), className="showcase")


def line(id: str, *spans: str) -> Component:
    """A paragraph with an empty span for each id in `spans`, which replies fill."""
    return html.P([html.Span(id=span) for span in spans], id=id)


def plot(id: str, label: str, class_name: str = "") -> Component:
    """The place of a figure; `label` names it for a screen reader."""
    return html.Div(id=id, className=f"plot {class_name}", **attributes(data_label=label))


def table(header: Sequence[Any], rows: Iterable[Sequence[Any]]) -> Component:
    names = [explained(cell) if isinstance(cell, str) else cell for cell in header]
    head = html.Thead(html.Tr([html.Th(name, scope="col") for name in names]))
    body = html.Tbody([html.Tr([html.Td(cell) for cell in row]) for row in rows])
    return dbc.Table([head, body], size="sm", class_name="figures")  # type: ignore[no-any-return]


def page_body(left: Component, centre: Sequence[Component], *right: Component) -> Component:
    """Controls, then the plot and what belongs under it, then an optional column beside it."""
    columns = [left, html.Div(list(centre), id="centre", className="centre")]
    beside = [html.Div(list(right), className="beside")] if right else []
    return html.Div([*columns, *beside], className="columns")
