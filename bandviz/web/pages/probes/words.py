"""Each kind of question as a table of answers."""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import singledispatch
from typing import Any

import numpy as np
from dash import html
from dash.development.base_component import Component

from bandviz.model.sample import Sample
from bandviz.probes.figures import BallPlot
from bandviz.probes.linear import Boxcar, Interval, block_weights
from bandviz.probes.models import ModelCheck
from bandviz.probes.peaks import Peak, curve_peak, height_ratio, peak_holds
from bandviz.probes.questions import Question, list_items
from bandviz.probes.sentences import interval_text, span_text
from bandviz.probes.tools import (
    MODELS,
    Blocks,
    Boxes,
    Differences,
    Extremes,
    ListTool,
    Models,
    Tool,
)
from bandviz.sets.assuming.cosine import term_count
from bandviz.web.parts import attributes, button, table
from bandviz.wording import rounded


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


@dataclass(frozen=True)
class ProbeText:
    # What a drag on the plot does.
    hint: str
    details: Component | None = None
    # It stands in for the answer until something is asked.
    prompt: str = ""


@singledispatch
def in_words(tool: Tool, found: Any, picture: BallPlot) -> ProbeText:
    """What `tool.answers` has `found`."""
    raise NotImplementedError


@in_words.register
def _blocks(tool: Blocks, found: list[Interval], picture: BallPlot) -> ProbeText:
    x, truth = picture.ball.x, picture.truth
    answers = dict(zip(tool.answerable(x), found, strict=True))

    def cells(question: Question) -> list[Any]:
        found = answers[question]
        width = found.high - found.low
        row: list[Any] = [rounded(found.estimate, width), interval_text(found.low, found.high)]
        if truth is not None:
            value = float(block_weights(x, *question.spans) @ truth)
            row.append(marked(rounded(value, width), found.holds(value)))
        return row

    two = isinstance(tool, Differences)
    return ProbeText(
        "Drag one block, then another." if two else "Drag to add a block.",
        _listing(picture, tool, ["Block", "Centre", "Interval"], cells),
        "Drag across the plot to ask for an average.",
    )


@in_words.register
def _boxcar(tool: Boxes, sweep: Boxcar, picture: BallPlot) -> ProbeText:
    return ProbeText("Drag to place the box.")


@in_words.register
def _peaks(tool: Extremes, peaks: list[Peak], picture: BallPlot) -> ProbeText:
    sample, ball, truth = picture.sample, picture.ball, picture.truth
    asked, terms = tool.answerable(ball.x), term_count(tool.terms, sample.n)
    answers = dict(zip(asked, peaks, strict=True))

    def cells(question: Question) -> list[Any]:
        peak, first = answers[question], peaks[0]
        if peak.refuted:
            return [f"J = {terms} is refuted"]
        low, high = height_ratio(peak, first)
        ratio = interval_text(low, high) if math.isfinite(high) else "any: the first may be 0"
        row: list[Any] = [peak.place(sample.x_text), interval_text(*peak.height)]
        row.append("" if peak is first else ratio)
        if truth is not None:
            at, height = curve_peak(ball.x, truth, peak.window, peak.sign)
            text = f"{rounded(height, np.ptp(peak.height))} at {sample.x_text(at)}"
            row.append(marked(text, peak_holds(peak, ball.x, truth)))
        return row

    header = ["Window", "Location", "Height", f"÷ height {asked[0].number if asked else 1}"]
    both = json.dumps({tool.asked_by: "0% to 50%, 50% to 100%"})
    halves = button("Use the two halves", "update", value=both)
    details = _listing(picture, tool, header, cells) or halves
    return ProbeText(
        "Drag to add a window.", details, f"Drag across the plot to mark a {tool.noun}'s window."
    )


@in_words.register
def _models(tool: Models, checks: dict[str, ModelCheck], picture: BallPlot) -> ProbeText:
    labels = MODELS | {"polynomial": f"Polynomial of degree {tool.degree}"}
    rows = [
        [
            chooser(labels[name], name == tool.model, model=name),
            f"{check.distance:.3g} {'>' if check.rejected else '≤'} {check.radius:.3g}",
            html.Strong("Rejected") if check.rejected else "Not rejected",
        ]
        for name, check in checks.items()
    ]
    return ProbeText(
        "",
        table(["Family", "Distance against the radius", "Verdict"], rows),
    )


def _listing(
    picture: BallPlot,
    tool: ListTool,
    header: list[str],
    cells: Callable[[Question], list[Any]],
) -> Component | None:
    """The tool's questions, each with its `cells` and its buttons."""
    questions, key = tool.questions(picture.ball.x), tool.asked_by
    if not questions:
        return None
    header = ["Show", *header, *(["Truth"] if picture.truth is not None else [])]
    rows = []
    for question in questions:
        chosen = question == tool.focused(picture.ball.x)
        row: list[Any] = [chooser(str(question.number), chosen, focus=question.number)]
        where = question_text(picture.sample, question)
        if question.problem:
            row.append([where, html.Div(question.problem, className="probe-problem")])
        else:
            row += [where, *cells(question)]
        padding = [""] * (len(header) - len(row))
        rows.append([*row, *padding, remover(key, getattr(tool, key), question)])
    return table([*header, html.Span("Remove", className="visually-hidden")], rows)
