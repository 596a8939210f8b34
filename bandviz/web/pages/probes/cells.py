"""Numbers, stretches of x and buttons, as the table of answers shows them."""

import json

import numpy as np
from dash import html
from dash.development.base_component import Component

from bandviz.model.sample import Sample
from bandviz.probes.linear import Span
from bandviz.probes.questions import Question
from bandviz.probes.stretches import list_items
from bandviz.web.parts import attributes, button
from bandviz.wording import rounded


def interval_text(low: float, high: float) -> str:
    return f"{rounded(low, high - low)} to {rounded(high, high - low)}"


def span_text(sample: Sample, span: Span) -> str:
    start, end = span
    if sample.daily and np.ceil(start) <= end:
        # The days that it holds: the nearest day to an end may lie outside it.
        start, end = np.ceil(start), np.floor(end)
    return f"{sample.x_text(start)} to {sample.x_text(end)}"


def question_text(sample: Sample, question: Question) -> str:
    return " minus ".join(span_text(sample, span) for span in question.spans)


def marked(text: str, right: bool) -> Component:
    """A true value, loud only where its probe missed it."""
    return html.Span(text) if right else html.Strong(f"✕ {text}", className="role-miss")


def chooser(label: str, chosen: bool, **sets: str | int) -> Component:
    """A button that `sets` scene keys. A `dbc.Button` could not say that it is pressed."""
    pressed, classes = attributes(aria_pressed=str(chosen).lower()), "btn btn-sm btn-quiet"
    return html.Button(label, name="update", value=json.dumps(sets), className=classes, **pressed)


def remover(key: str, listed: str, question: Question) -> Component:
    """A button that takes `question` out of the setting `key`, whose value is `listed`."""
    # It names the item, since the list may have changed again by the time that it is pressed.
    label, item = f"Remove {question.number}", list_items(listed)[question.number - 1]
    return button(
        label, "remove-probe", symbol="x-lg", icon_only=True, value=json.dumps([key, item])
    )
