"""What each kind of probe found, and how far that goes, in words."""

from functools import singledispatch
from typing import Any, NamedTuple

import numpy as np

from bandviz.model.sample import Sample
from bandviz.probes.figures import BallPlot
from bandviz.probes.linear import Boxcar, Interval, Span
from bandviz.probes.models import ModelCheck
from bandviz.probes.peaks import Peak, cosine_gap
from bandviz.probes.questions import Question
from bandviz.probes.tools import Blocks, Boxes, Extremes, ListTool, Models, Tool
from bandviz.sets.assuming.cosine import term_count
from bandviz.sets.base import Claim, Guarantee
from bandviz.wording import percent, rounded


class Finding(NamedTuple):
    # Empty where no probe is in focus.
    answer: str
    caveat: str


@singledispatch
def finding_of(tool: Tool, found: Any, picture: BallPlot) -> Finding:
    """What `tool.answers` has `found`."""
    raise NotImplementedError


@finding_of.register
def _blocks(tool: Blocks, found: list[Interval], picture: BallPlot) -> Finding:
    focus, interval = _in_focus(tool, found, picture)
    answer = _block_sentence(picture.sample, focus, interval) if focus and interval else ""
    return Finding(
        answer or _problem(focus),
        "All such averages over design points are right whenever the ball covers, however many "
        "you try.",
    )


@finding_of.register
def _boxcar(tool: Boxes, sweep: Boxcar, picture: BallPlot) -> Finding:
    index = tool.drawn(sweep, picture.ball.x)
    height, points = sweep.height[index], sweep.stop[index] - sweep.first[index]
    box = f"A box {100 * tool.boxcar:.3g}% wide at {picture.sample.x_text(sweep.x[index])}"
    answer = (
        f"{box} can stand {rounded(height, height)} above or below the centre and stay in the ball."
        if points
        else f"{box} holds no design point, so the ball does not limit its height."
    )
    caveat = "No lower box can be ruled out, and a narrower one can stand taller."
    return Finding(answer, caveat)


@finding_of.register
def _peaks(tool: Extremes, peaks: list[Peak], picture: BallPlot) -> Finding:
    (focus, peak), terms = _in_focus(tool, peaks, picture), term_count(tool.terms, picture.sample.n)
    answer = _peak_sentence(picture.sample, tool.noun, focus, peak) if focus and peak else ""
    caveat = f"This assumes that f is a sum of the first {terms} cosines"
    if peaks and picture.truth is not None:
        gap = cosine_gap(picture.ball, picture.truth, terms)
        caveat += f"; this truth is {gap:.2g} away from one" if gap else ", as this truth is"
    return Finding(answer or _problem(focus), f"{caveat}.")


@finding_of.register
def _models(tool: Models, checks: dict[str, ModelCheck], picture: BallPlot) -> Finding:
    caveat = "A true family is rejected only when the ball misses, however many you try."
    return Finding(checks[tool.model].verdict, caveat)


def _in_focus(tool: ListTool, found: list[Any], picture: BallPlot) -> tuple[Question | None, Any]:
    """The question in focus, and its answer if it has one."""
    x = picture.ball.x
    focus = tool.focused(x)
    return focus, focus and dict(zip(tool.answerable(x), found, strict=True)).get(focus)


def _problem(focus: Question | None) -> str:
    return (focus.problem if focus else None) or ""


def interval_text(low: float, high: float) -> str:
    return f"{rounded(low, high - low)} to {rounded(high, high - low)}"


def span_text(sample: Sample, span: Span) -> str:
    start, end = span
    if sample.daily and np.ceil(start) <= end:
        # The days that it holds: the nearest day to an end may lie outside it.
        start, end = np.ceil(start), np.floor(end)
    return f"{sample.x_text(start)} to {sample.x_text(end)}"


def _block_sentence(sample: Sample, question: Question, found: Interval) -> str:
    first, *second = (span_text(sample, span) for span in question.spans)
    ends = f"is from {interval_text(found.low, found.high)}"
    if not second:
        return f"The average over {first} {ends}."
    sign = "higher" if found.low > 0 else "lower" if found.high < 0 else None
    reading = f"the first is {sign}" if sign else "they may be equal"
    return f"The average over {first}, less that over {second[0]}, {ends}: {reading}."


def _peak_sentence(sample: Sample, noun: str, question: Question, peak: Peak) -> str:
    if peak.refuted:
        return f"{peak.refuted} Try a larger J."
    place = peak.place(sample.x_text)
    doubt = f", so the window may hold no {noun}" if peak.unconstrained else ""
    height = interval_text(*peak.height)
    return (
        f"{noun.title()} {question.number} is {height} high; its location is from {place}{doubt}."
    )


def odds(claim: Claim) -> str:
    if claim.guarantee == Guarantee.POSTERIOR_MASS:
        return claim.text
    assert claim.target is not None
    odds = {
        Guarantee.FINITE_SAMPLE: "at least {}",
        Guarantee.ASYMPTOTIC: "tending to {} or more as n grows",
        Guarantee.APPROXIMATE: "about {} or more, allowing for the estimated noise",
    }[claim.guarantee].format(percent(claim.target))
    return f"The ball covers with probability {odds}."


def ball_facts(picture: BallPlot) -> str:
    ball, truth = picture.ball, picture.truth
    radius = f"Radius {ball.radius:.3g}" + ("" if ball.metric.plain else ", in units of the noise")
    if truth is None:
        return radius
    verdict = "covers" if ball.covers(picture.sample) else "misses"
    return f"{radius} · truth at distance {ball.distance(truth):.3g}: this ball {verdict}"
