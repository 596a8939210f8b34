"""Each kind of question as a sentence and a table."""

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
from bandviz.probes.linear import Boxcar, Interval, Span, block_weights
from bandviz.probes.models import ModelCheck
from bandviz.probes.peaks import Peak, cosine_gap, curve_peak, height_ratio, peak_holds
from bandviz.probes.questions import Question, list_items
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


@dataclass(frozen=True)
class ProbeText:
    # What a drag on the plot does.
    hint: str
    # The sentence under the plot: what the probe found, and how far that goes.
    answer: str
    caveat: str
    details: Component | None = None


@singledispatch
def in_words(tool: Tool, found: Any, picture: BallPlot) -> ProbeText:
    """What `tool.answers` has `found`."""
    raise NotImplementedError


@in_words.register
def _blocks(tool: Blocks, found: list[Interval], picture: BallPlot) -> ProbeText:
    sample, x, truth = picture.sample, picture.ball.x, picture.truth
    answers, focus = dict(zip(tool.answerable(x), found, strict=True)), tool.focused(x)

    def cells(question: Question) -> list[Any]:
        found = answers[question]
        width = found.high - found.low
        row: list[Any] = [rounded(found.estimate, width), interval_text(found.low, found.high)]
        if truth is not None:
            value = float(block_weights(x, *question.spans) @ truth)
            row.append(marked(rounded(value, width), found.holds(value)))
        return row

    if focus in answers:
        answer = _block_sentence(sample, focus, answers[focus])
    else:
        answer = _unanswered(focus, "Drag across the plot to ask for an average.")
    return ProbeText(
        "Drag one block, then another."
        if isinstance(tool, Differences)
        else "Drag to add a block.",
        answer,
        "All such averages over design points are right whenever the ball covers, however many "
        "you try.",
        _listing(picture, tool, ["Block", "Centre", "Interval"], cells),
    )


def _block_sentence(sample: Sample, question: Question, found: Interval) -> str:
    first, *second = (span_text(sample, span) for span in question.spans)
    ends = f"is from {interval_text(found.low, found.high)}"
    if not second:
        return f"The average over {first} {ends}."
    sign = "higher" if found.low > 0 else "lower" if found.high < 0 else None
    reading = f"the first is {sign}" if sign else "they may be equal"
    return f"The average over {first}, less that over {second[0]}, {ends}: {reading}."


@in_words.register
def _boxcar(tool: Boxes, sweep: Boxcar, picture: BallPlot) -> ProbeText:
    index = tool.drawn(sweep, picture.ball.x)
    height, points = sweep.height[index], sweep.stop[index] - sweep.first[index]
    box = f"A box {100 * tool.boxcar:.3g}% wide at {picture.sample.x_text(sweep.x[index])}"
    answer = (
        f"{box} can stand {rounded(height, height)} above or below the centre and stay in the ball."
        if points
        else f"{box} holds no design point, so the ball does not limit its height."
    )
    caveat = "No lower box can be ruled out, and a narrower one can stand taller."
    return ProbeText("Drag to place the box.", answer, caveat)


@in_words.register
def _peaks(tool: Extremes, peaks: list[Peak], picture: BallPlot) -> ProbeText:
    sample, ball, truth = picture.sample, picture.ball, picture.truth
    asked, focus, terms = (
        tool.answerable(ball.x),
        tool.focused(ball.x),
        term_count(tool.terms, sample.n),
    )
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

    caveat = f"This assumes that f is a sum of the first {terms} cosines"
    if focus in answers:
        answer = _peak_sentence(sample, tool.noun, focus, answers[focus])
    else:
        answer = _unanswered(focus, f"Drag across the plot to mark a {tool.noun}'s window.")
    if asked and truth is not None:
        gap = cosine_gap(ball, truth, terms)
        caveat += f"; this truth is {gap:.2g} away from one" if gap else ", as this truth is"
    header = ["Window", "Location", "Height", f"÷ height {asked[0].number if asked else 1}"]
    both = json.dumps({tool.asked_by: "0% to 50%, 50% to 100%"})
    halves = button("Use the two halves", "update", value=both)
    details = _listing(picture, tool, header, cells) or halves
    return ProbeText("Drag to add a window.", answer, f"{caveat}.", details)


def _peak_sentence(sample: Sample, noun: str, question: Question, peak: Peak) -> str:
    if peak.refuted:
        return f"{peak.refuted} Try a larger J."
    place = peak.place(sample.x_text)
    doubt = f", so the window may hold no {noun}" if peak.unconstrained else ""
    height = interval_text(*peak.height)
    return (
        f"{noun.title()} {question.number} is {height} high; its location is from {place}{doubt}."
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
        checks[tool.model].verdict,
        "A true family is rejected only when the ball misses, however many you try.",
        table(["Family", "Distance against the radius", "Verdict"], rows),
    )


def _unanswered(focus: Question | None, prompt: str) -> str:
    return focus.problem if focus and focus.problem else prompt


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
