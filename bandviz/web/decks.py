"""Opening, reading and writing decks for the browser, and the panel that plays them."""

import reprlib
from itertools import pairwise
from typing import Any

from dash import html
from dash.development.base_component import Component

from bandviz.decks.files import lessons, read_deck, write_deck
from bandviz.decks.model import (
    DECK_FORMAT,
    LINE,
    MOST_BYTES,
    MOST_SCENES,
    PASSAGE,
    Deck,
    check_deck,
)
from bandviz.decks.prose import step_words
from bandviz.errors import InputError
from bandviz.scene import SETTINGS
from bandviz.settings.kinds import Text
from bandviz.web.api import Reply, Request, endpoint
from bandviz.web.page import all_pages
from bandviz.web.parts import (
    button,
    button_row,
    link,
    section,
)


def deck_panel() -> Component:
    """Shown beside a lesson's page, and above the page on stage."""
    steps = [
        button("Back", "previous", symbol="chevron-left", icon_only=True, id="step-previous"),
        button("Next", "next", primary=True, id="step-next"),
        link("", "lessons", "btn btn-sm btn-primary", id="step-onward"),
        button("Restore the scene", "restore", symbol="arrow-counterclockwise", icon_only=True),
    ]
    on_stage = [
        button("Keys", "keys", symbol="question-lg", icon_only=True),
        button("Leave presenter mode", "stop-presenting", symbol="x-lg", icon_only=True),
    ]
    ways_out = [
        button("Open with all controls", "leave-deck"),
        button("Save this view in the scene", "save-view", id="step-save"),
    ]
    parts = [
        html.P(id="step-place"),
        html.Div(id="step-words"),
        html.Div(id="step-controls"),
        button_row(*steps, id="step-buttons"),
        button_row(*on_stage, id="stage-buttons"),
        button_row(*ways_out, id="step-leave"),
    ]
    return section("This step", parts, id="deck-panel")


def deck_config() -> dict[str, Any]:
    return {
        "format": DECK_FORMAT,
        "mostScenes": MOST_SCENES,
        "mostBytes": MOST_BYTES,
        "line": LINE,
        "passage": PASSAGE,
        "firstLesson": next(iter(lessons())),
        "sliders": {name: _slider_keys(page.layout()) for name, page in all_pages().items()},
    }


def _slider_keys(layout: Component) -> list[str]:
    """The settings with a control in this layout that an exported slider can step through."""
    keys = (getattr(part, "data-key", None) for part in layout._traverse())  # type: ignore[no-untyped-call]
    return [key for key in keys if key and key != "pace" and not isinstance(SETTINGS[key], Text)]


def requested_deck(request: Request) -> Deck:
    if "lesson" not in request.body:
        return check_deck(request.body.get("deck"))
    name = request.text("lesson")
    if name not in lessons():
        raise InputError(f"There is no lesson {reprlib.repr(name)}; try {', '.join(lessons())}.")
    return lessons()[name]


@endpoint("deck")
def open_deck(request: Request) -> Reply:
    """A lesson or the browser's deck, ready to play."""
    deck, names = requested_deck(request), list(lessons())
    steps = [
        step_words(step)
        | step.model_dump(include={"page", "settings", "controls", "data"})
        | {"path": all_pages()[step.page].path}
        for step in deck.scenes
    ]
    following = dict(pairwise(names)).get(str(request.body.get("lesson")))
    plain = {"title": deck.title} | deck.plain()
    return Reply(data={"title": deck.title, "steps": steps, "following": following, "deck": plain})


@endpoint("deck-read")
def read_file(request: Request) -> Reply:
    return Reply(data={"deck": read_deck(request.file("content")).plain()})


@endpoint("deck-write")
def write_file(request: Request) -> Reply:
    return Reply(data={"text": write_deck(requested_deck(request))})
