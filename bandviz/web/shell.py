"""The frame around every page, and what the browser needs to know to run it."""

import reprlib
from dataclasses import asdict, fields
from typing import Any

import dash_bootstrap_components as dbc
from dash import html
from dash.development.base_component import Component
from pydantic import ValidationError

from bandviz.catalogs import CATALOGS
from bandviz.catalogs.base import Example
from bandviz.decks.files import lessons
from bandviz.errors import InputError
from bandviz.model.truths import TRUTHS
from bandviz.plotting.look import PALETTES, PLOT_CONFIG
from bandviz.plotting.sheet import SIZES
from bandviz.scene.link import read_query
from bandviz.scene.model import DEFAULTS, FRAME_KEYS, SETTINGS
from bandviz.sets.plugin import Plugin
from bandviz.sets.registry import SETS
from bandviz.settings.kinds import Choice, Number, Switch, Text
from bandviz.web.api import Reply, Request, endpoint, on_screen
from bandviz.web.decks import deck_config, deck_panel
from bandviz.web.glossary import LABELS, TERMS
from bandviz.web.page import all_pages, opening
from bandviz.web.parts import attributes, button, link
from bandviz.web.scopes import Carried, data_keys, page_keys, shared_keys

# The kinds of control that the browser can build.
_KINDS = (Number, Choice, Switch, Text)
# What the long menus show before "More".
_FIRST_SETS = ("sniekers", "posterior", "local", "loess", "pivot-ball", "lipschitz")
_FIRST_TRUTHS = ("series", "prior", "f1", "wave", "peaks", "blocks")


def shell_layout(prefix: str) -> Component:
    links = [
        dbc.NavLink(
            page.title, href=prefix + page.menu_address, external_link=True, id=f"nav-{page.name}"
        )
        for page in all_pages().values()
    ]
    first_lesson = link("New here? Lesson 1", f"lessons?deck={next(iter(lessons()))}")
    dismiss = button("No, thanks", "dismiss-offer", symbol="x", icon_only=True)
    tools = [
        html.Div([first_lesson, dismiss], id="offer", hidden=True),
        button("Add to deck", "add-view", symbol="plus-square", icon_only=True, id="add-view"),
        button("Copy link", "share", symbol="link-45deg", icon_only=True, id="share"),
        button("Switch theme", "theme", symbol="circle-half", icon_only=True, id="theme"),
        button("Present", "present", symbol="easel", id="present"),
    ]
    parts = [
        html.H1(["band", html.Span("viz")], className="brand"),
        html.Nav(dbc.Nav(links, class_name="nav-underline"), **attributes(aria_label="Pages")),
        dbc.Stack(tools, direction="horizontal", gap=1, class_name="tools ms-auto"),
    ]
    header = html.Header(parts, className="navbar border-bottom")
    stage = html.Div([deck_panel(), html.Main(id="page")], id="stage")
    notices = html.Div(
        id="notices", role="status", className="position-fixed start-50 translate-middle-x"
    )
    return html.Div([header, notices, stage], id="shell")


def palette_css() -> str:
    """The figures' colours as variables and `role-` classes, so that words match what they name."""
    rules = [f".role-{role} {{ color: var(--bv-{role}); }}" for role in PALETTES["light"]]
    for theme, palette in PALETTES.items():
        variables = " ".join(f"--bv-{role}: {colour};" for role, colour in palette.items())
        rules.append(f':root[data-bs-theme="{theme}"] {{ {variables} }}')
    return "\n".join(rules)


def browser_config(prefix: str) -> dict[str, Any]:
    # Finding the pages registers their endpoints.
    all_pages()
    of_data, of_page = data_keys(), page_keys()
    return {
        "prefix": prefix,
        "plot": PLOT_CONFIG,
        "sizes": [(name, size.label) for name, size in SIZES.items()],
        "deck": deck_config(prefix),
        "glossary": {"terms": TERMS, "labels": LABELS},
        "frameKeys": FRAME_KEYS,
        "settings": {
            key: _declaration(key) | {"ofData": key in of_data, "ofPage": key in of_page}
            for key in SETTINGS
        },
        "catalogs": {name: _example_of(kind.example) for name, kind in CATALOGS.items()},
        "truths": {
            name: {"keys": kind.possible_keys(), "defaults": kind.defaults()}
            for name, kind in TRUTHS.items()
        },
        "sets": {
            name: {
                "family": kind.family,
                "shape": kind.shape,
                "powerOfTwo": kind.needs_power_of_two,
                "defaultsOnData": kind.defaults_on_data,
                "ownWords": kind.own_words,
            }
            for name, kind in SETS.items()
        },
    }


def _example_of(example: Example) -> dict[str, Any]:
    """What the next catalog's example would not set again is this catalog's own."""
    settings = asdict(example)
    own = settings.keys() - {part.name for part in fields(Example)}
    return {"example": settings, "ownKeys": sorted(own)}


def _declaration(key: str) -> dict[str, Any]:
    setting = SETTINGS[key]
    described = {
        "kind": next(kind.__name__.lower() for kind in _KINDS if isinstance(setting, kind)),
        "label": setting.label,
        "help": setting.help,
        "allowed": setting.allowed(),
        "default": DEFAULTS[key],
        "displayOnly": setting.display_only,
    }
    if isinstance(setting, Number):
        return {part.name: getattr(setting, part.name) for part in fields(setting)} | described
    if isinstance(setting, Choice):
        return described | {"options": list(setting.labels().items()), "folded": _folded(key)}
    return described


def _folded(key: str) -> list[str]:
    """The options that a menu keeps under "More". A user's own method is never one of them."""
    if key == "set":
        built_in = [name for name, kind in SETS.items() if kind.family != Plugin.family]
        return [name for name in built_in if name not in _FIRST_SETS]
    return [name for name in TRUTHS if name not in _FIRST_TRUTHS] if key == "truth" else []


@endpoint("page")
def open_page(request: Request) -> Reply:
    """A page's layout, the link's valid settings, and what was wrong with the rest."""
    name = request.text("path").strip("/") or "explore"
    settings, complaints = read_query(request.text("query"))
    if name not in all_pages():
        complaints.insert(0, f"There is no page {reprlib.repr(name)}; this is Explore.")
        name = "explore"
    page = all_pages()[name]
    layout = page.layout()
    if page.question:
        layout["centre"].children.insert(0, opening(page))
    if carried := request.body.get("carried"):
        try:
            settings = Carried.model_validate(carried).settings_for(page, layout) | settings
        except ValidationError:
            raise InputError("carried must hold the settings of experiment and pages.") from None
    return Reply(
        data={
            "name": page.name,
            "title": page.title,
            "path": page.path,
            "takesData": "source-picker" in layout,
            "dataWhen": dict(page.data_when),
            "defaults": dict(page.defaults),
            "settings": settings,
            "shared": sorted(shared_keys(layout)),
            "followed": page.followed,
            "counter": page.counter,
            "saves": page.saves,
            "complaints": list(map(on_screen, complaints)),
            "layout": layout,
        }
    )


@endpoint("check")
def check_scene(request: Request) -> Reply:
    """Reading the request has validated its scene; there is nothing more to do."""
    return Reply()
