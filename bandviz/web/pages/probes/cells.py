"""Numbers, stretches of x and buttons, as the table of answers shows them."""

import json
import math

from dash import html
from dash.development.base_component import Component

from bandviz.model.sample import Sample
from bandviz.probes.linear import Span
from bandviz.probes.questions import Question
from bandviz.probes.stretches import list_items
from bandviz.web.parts import attributes, button


def rounded(value: float, scale: float) -> str:
    """`value` down to the third digit of `scale`, which keeps a small width on a large offset."""
    if not 0 < scale < math.inf:
        return f"{value:.3g}".replace("-", "−")
    place = math.floor(math.log10(scale)) - 2
    if abs(place) <= 7:
        text = f"{round(value, -place):z.{max(-place, 0)}f}"
    else:
        text = f"{value:.{max(math.floor(math.log10(abs(value) or scale)) - place, 0)}e}"
    return text.replace("-", "−")


def interval_text(low: float, high: float) -> str:
    return f"{rounded(low, high - low)} to {rounded(high, high - low)}"


def x_text(sample: Sample, x: float) -> str:
    """To about a thousandth of the range, or as a date."""
    first, last = float(sample.grid[0]), float(sample.grid[-1])
    if not sample.axes.dates:
        text = rounded(x, (last - first) / 2)
        return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text
    # A typed end may lie beyond any calendar.
    x = min(max(x, -700_000), 2_900_000)
    return sample.axes.x_text(math.floor(x) if last - first > 200 else x)


def span_text(sample: Sample, span: Span) -> str:
    return f"{x_text(sample, span[0])} to {x_text(sample, span[1])}"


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
