"""Each kind of question as a figure, a sentence and a table."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from dash import html
from dash.development.base_component import Component

from bandviz.figures.ball import Scenery
from bandviz.figures.look import Figure
from bandviz.figures.probes import blocks_figure, boxcar_figure, model_figure, peaks_figure
from bandviz.probes.judging import cosine_gap, peak_holds
from bandviz.probes.linear import Interval, block_weights, boxcar_sweep, linear_probe
from bandviz.probes.peaks import Peak, curve_peak, height_ratio, probe_peaks
from bandviz.probes.questions import (
    Question,
    answerable,
    block_questions,
    model_checks,
    peak_terms,
    window_questions,
)
from bandviz.model.sample import Sample
from bandviz.scene import Scene
from bandviz.probes.stretches import MODELS
from bandviz.web.pages.probes.cells import (
    chooser,
    interval_text,
    marked,
    question_text,
    remover,
    rounded,
    span_text,
    x_text,
)
from bandviz.web.parts import button, table


@dataclass(frozen=True)
class Shown:
    figure: Figure
    # The sentence under the plot: what the probe found, and how far that goes.
    answer: str
    caveat: str
    details: Component | None = None


@dataclass(frozen=True)
class Tool:
    show: Callable[[Scenery, Scene], Shown]
    settings: tuple[str, ...]
    hint: str


def _blocks(scenery: Scenery, scene: Scene) -> Shown:
    sample, ball, truth = scenery.sample, scenery.ball, scenery.truth
    questions = block_questions(scene, ball.x)
    weights = {q: block_weights(ball.x, *q.spans) for q in answerable(questions)}
    answers = {question: linear_probe(ball, t) for question, t in weights.items()}
    focus = _focus(questions, scene)

    def cells(question: Question) -> list[Any]:
        found = answers[question]
        width = found.high - found.low
        row: list[Any] = [rounded(found.estimate, width), interval_text(found.low, found.high)]
        if truth is not None:
            value = float(weights[question] @ truth)
            row.append(marked(rounded(value, width), found.holds(value)))
        return row

    if focus in answers:
        answer = _block_sentence(sample, focus, answers[focus])
    else:
        answer = _unanswered(focus, "Drag across the plot to ask for an average.")
    return Shown(
        blocks_figure(scenery, answers, focus),
        answer,
        "All such averages over design points are right whenever the ball covers, however many "
        "you try.",
        _listing(scenery, scene, "probes", questions, ["Block", "Centre", "Interval"], cells),
    )


def _block_sentence(sample: Sample, question: Question, found: Interval) -> str:
    first, *second = (span_text(sample, span) for span in question.spans)
    ends = f"is from {interval_text(found.low, found.high)}"
    if not second:
        return f"The average over {first} {ends}."
    sign = "higher" if found.low > 0 else "lower" if found.high < 0 else None
    reading = f"the first is {sign}" if sign else "they may be equal"
    return f"The average over {first}, less that over {second[0]}, {ends}: {reading}."


def _boxcar(scenery: Scenery, scene: Scene) -> Shown:
    x = scenery.ball.x
    sweep = boxcar_sweep(scenery.ball, scene.boxcar * np.ptp(x), positions=201)
    index = int(np.abs(sweep.x - x[0] - scene.boxcar_at * np.ptp(x)).argmin())
    height, points = sweep.height[index], sweep.stop[index] - sweep.first[index]
    box = f"A box {100 * scene.boxcar:.3g}% wide at {x_text(scenery.sample, sweep.x[index])}"
    answer = (
        f"{box} can stand {rounded(height, height)} above or below the centre and stay in the ball."
        if points
        else f"{box} holds no design point, so the ball does not limit its height."
    )
    caveat = "No lower box can be ruled out, and a narrower one can stand taller."
    return Shown(boxcar_figure(scenery, sweep, index), answer, caveat)


def _peaks(scenery: Scenery, scene: Scene) -> Shown:
    sample, ball, truth = scenery.sample, scenery.ball, scenery.truth
    questions, terms = window_questions(scene, ball.x), peak_terms(scene, sample.n)
    asked, focus = answerable(questions), _focus(questions, scene)
    peaks = probe_peaks(ball, [q.spans[0] for q in asked], terms=terms) if asked else []
    answers = dict(zip(asked, peaks, strict=True))

    def cells(question: Question) -> list[Any]:
        peak, first = answers[question], peaks[0]
        if peak.refuted:
            return [f"J = {terms} is refuted"]
        low, high = height_ratio(peak, first)
        ratio = interval_text(low, high) if math.isfinite(high) else "unconstrained"
        place = "unconstrained" if peak.unconstrained else span_text(sample, peak.location)
        row: list[Any] = [place, interval_text(*peak.height)]
        row.append("" if peak is first else ratio)
        if truth is not None:
            at, height = curve_peak(ball.x, truth, peak.window)
            text = f"{rounded(height, np.ptp(peak.height))} at {x_text(sample, at)}"
            row.append(marked(text, peak_holds(peak, ball.x, truth)))
        return row

    caveat = f"This assumes that f is a sum of the first {terms} cosines"
    if focus in answers:
        answer = _peak_sentence(sample, focus, answers[focus])
    else:
        answer = _unanswered(focus, "Drag across the plot to mark a peak's window.")
    if asked and truth is not None:
        gap = cosine_gap(ball, truth, terms)
        caveat += f"; this truth is {gap:.2g} away from one" if gap else ", as this truth is"
    header = ["Window", "Location", "Height", f"÷ height {asked[0].number if asked else 1}"]
    halves = button("Use the two halves", sets={"windows": "0% to 50%, 50% to 100%"})
    details = _listing(scenery, scene, "windows", questions, header, cells) or halves
    return Shown(peaks_figure(scenery, answers, focus), answer, f"{caveat}.", details)


def _peak_sentence(sample: Sample, question: Question, peak: Peak) -> str:
    if peak.refuted:
        return f"{peak.refuted} Try a larger J."
    left, right = (x_text(sample, end) for end in peak.location)
    place = "unconstrained" if peak.unconstrained else f"between {left} and {right}"
    return f"Peak {question.number} is {interval_text(*peak.height)} high; its location is {place}."


def _models(scenery: Scenery, scene: Scene) -> Shown:
    checks = {name: check(scenery.ball) for name, check in model_checks(scene.degree).items()}
    labels = MODELS | {"polynomial": f"Polynomial of degree {scene.degree}"}
    rows = [
        [
            chooser(labels[name], name == scene.model, model=name),
            f"{check.distance:.3g} {'>' if check.rejected else '≤'} {check.radius:.3g}",
            html.Strong("Rejected") if check.rejected else "Not rejected",
        ]
        for name, check in checks.items()
    ]
    return Shown(
        model_figure(scenery, checks[scene.model]),
        checks[scene.model].verdict,
        "A true family is rejected only when the ball misses, however many you try.",
        table(["Family", "Distance against the radius", "Verdict"], rows),
    )


def _focus(questions: list[Question], scene: Scene) -> Question | None:
    return questions[min(scene.focus, len(questions)) - 1] if questions else None


def _unanswered(focus: Question | None, prompt: str) -> str:
    return focus.problem if focus and focus.problem else prompt


def _listing(
    scenery: Scenery,
    scene: Scene,
    key: str,
    questions: list[Question],
    header: list[str],
    cells: Callable[[Question], list[Any]],
) -> Component | None:
    """The questions of the setting `key`, each with its `cells` and its buttons."""
    if not questions:
        return None
    header = ["Show", *header, *(["Truth"] if scenery.truth is not None else [])]
    rows = []
    for question in questions:
        chosen = question is _focus(questions, scene)
        row: list[Any] = [chooser(str(question.number), chosen, focus=question.number)]
        where = question_text(scenery.sample, question)
        if question.problem:
            row.append([where, html.Div(question.problem, className="probe-problem")])
        else:
            row += [where, *cells(question)]
        padding = [""] * (len(header) - len(row))
        rows.append([*row, *padding, remover(key, getattr(scene, key), question)])
    return table([*header, html.Span("Remove", className="visually-hidden")], rows)


TOOLS = {
    "block": Tool(_blocks, ("probes",), "Drag to add a block."),
    "difference": Tool(_blocks, ("probes",), "Drag one block, then another."),
    "boxcar": Tool(_boxcar, ("boxcar", "boxcar_at"), "Drag to place the box."),
    "peaks": Tool(_peaks, ("windows", "terms"), "Drag to add a window."),
    "models": Tool(_models, ("model", "degree"), ""),
}
