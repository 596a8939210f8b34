"""Opening, reading and writing decks for the browser, and the panel that plays them."""

import reprlib
from itertools import pairwise
from typing import Any

from dash import html
from dash.development.base_component import Component

from bandviz.decks.files import lessons, read_deck, shipped, write_deck
from bandviz.decks.model import (
    DECK_FORMAT,
    LINE,
    MOST_BYTES,
    MOST_CHOICES,
    MOST_CONTROLS,
    MOST_SCENES,
    PASSAGE,
    Deck,
    Step,
    check_deck,
)
from bandviz.decks.prose import step_words
from bandviz.errors import InputError
from bandviz.scene.setup import simulation_only_keys
from bandviz.web.api import Reply, Request, endpoint
from bandviz.web.page import all_pages
from bandviz.web.parts import button, button_row, controls_in, link, section
from bandviz.web.static import vendor_url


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
        button("Open with all controls", "leave-deck", id="step-open"),
        button("Save this view in the scene", "save-view", id="step-save"),
        button("Edit a copy", "copy-shared", id="step-copy"),
    ]
    homework = [
        button("Download my answers", "hand-in", symbol="download", id="hand-in"),
        button("Clear my answers", "clear-answers", symbol="trash", icon_only=True),
    ]
    parts = [
        html.P(id="step-place"),
        html.Div(id="step-words"),
        html.Div(id="step-controls"),
        html.Div(id="step-reply"),
        button_row(*steps, id="step-buttons"),
        button_row(*on_stage, id="stage-buttons"),
        button_row(*ways_out, id="step-leave"),
        button_row(*homework, id="step-homework"),
    ]
    return section("This step", parts, id="deck-panel")


def deck_config(prefix: str) -> dict[str, Any]:
    return {
        "format": DECK_FORMAT,
        "mostScenes": MOST_SCENES,
        "mostBytes": MOST_BYTES,
        "line": LINE,
        "passage": PASSAGE,
        "firstLesson": next(iter(lessons())),
        "mostControls": MOST_CONTROLS,
        "mostChoices": MOST_CHOICES,
        "mathjax": vendor_url(prefix, "mathjax", "mathjax.js"),
        "controls": {name: list(controls_in(page.layout())) for name, page in all_pages().items()},
        "simulationOnly": sorted(simulation_only_keys()),
    }


def requested_deck(request: Request) -> Deck:
    if "lesson" not in request.body:
        return check_deck(request.body.get("deck"))
    name = request.text("lesson")
    if not (deck := shipped(name)):
        raise InputError(f"There is no lesson {reprlib.repr(name)}; try {', '.join(lessons())}.")
    return deck


@endpoint("deck")
def open_deck(request: Request) -> Reply:
    """A lesson or the browser's deck, ready to play."""
    deck, names = requested_deck(request), list(lessons())
    steps = list(map(_playable, deck.scenes))
    following = dict(pairwise(names)).get(str(request.body.get("lesson")))
    plain = {"title": deck.title} | deck.plain()
    return Reply(data={"title": deck.title, "steps": steps, "following": following, "deck": plain})


def _playable(step: Step) -> dict[str, Any]:
    # Words alone are shown over the Lessons page, which computes nothing.
    page = all_pages()["lessons" if step.page == "text" else step.page]
    scene = step.model_dump(include={"settings", "controls", "data"})
    return step_words(step) | scene | {"page": page.name, "path": page.path}


@endpoint("deck-read")
def read_file(request: Request) -> Reply:
    return Reply(data={"deck": read_deck(request.file("content")).plain()})


@endpoint("deck-write")
def write_file(request: Request) -> Reply:
    return Reply(data={"text": write_deck(requested_deck(request))})
