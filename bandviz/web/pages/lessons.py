"""Lessons: the shipped decks, and the editor for the user's own."""

import dash_bootstrap_components as dbc
from dash import html
from dash.development.base_component import Component

from bandviz.decks.files import lessons
from bandviz.decks.model import Deck
from bandviz.web.page import Page
from bandviz.web.parts import attributes, button, button_row, link, section


def layout() -> Component:
    cards = [_card(number, *lesson) for number, lesson in enumerate(lessons().items(), 1)]
    introduction = (
        "For a student who knows confidence intervals. Each step asks for a prediction, lets you "
        "try it on the real page, and then explains. Your answers stay in this browser."
    )
    tools = [
        button("Present", "present", symbol="easel", primary=True, id="deck-present"),
        button("Download", "download-deck", symbol="download", id="deck-download"),
        button("Load…", "load-deck", symbol="folder2-open", id="deck-load"),
        button("Export as one file", "export-deck", symbol="usb-drive", id="deck-export"),
        button("Copy as a link", "share-deck", symbol="link-45deg", id="deck-share"),
        button("Undo", "undo-deck", symbol="arrow-90deg-left", id="deck-undo"),
        button("Redo", "redo-deck", symbol="arrow-90deg-right", icon_only=True, id="deck-redo"),
    ]
    progress = [html.Progress(**attributes(aria_label="Export")), button("Stop", "stop-export")]
    own = [
        html.H2("My deck"),
        button_row(*tools),
        html.Div(progress, id="export-progress", className="study-progress", hidden=True),
        html.Div(id="deck-editor"),
        button_row(button("Add a scene of text", "add-text", symbol="fonts", id="deck-add-text")),
    ]
    shipped = [
        html.H2("When can a band be trusted?"),
        html.P(introduction, className="quiet"),
        *cards,
    ]
    columns = [dbc.Col(shipped, lg=7), dbc.Col(section("My deck", own), lg=5)]
    return dbc.Container(dbc.Row(columns, class_name="g-3"), fluid="xxl", class_name="lessons py-3")  # type: ignore[no-any-return]


def _card(number: int, name: str, lesson: Deck) -> Component:
    tools = [
        link("Start", f"lessons?deck={name}", "btn btn-sm btn-primary"),
        link("Present", f"lessons?deck={name}&mode=present", "btn btn-sm btn-quiet"),
        button("Edit a copy", "copy-lesson", symbol="pencil", icon_only=True, value=name),
        button("Export", "export-lesson", symbol="usb-drive", icon_only=True, value=name),
    ]
    words = [html.H3(lesson.title), html.P(lesson.summary, className="quiet")]
    number_mark = html.Span(str(number), className="lesson-number")
    parts = [number_mark, html.Div(words), button_row(*tools)]
    return html.Div(parts, className="lesson", id=f"lesson-{name}")


PAGE = Page("lessons", "Lessons", 5, layout, followed=False)
