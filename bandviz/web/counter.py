"""The live coverage counter: its card, and the batches that it asks for."""

import numpy as np
from dash import html
from dash.development.base_component import Component

from bandviz.arrays import Mask
from bandviz.analysis.coverage import judge_replicates, replicate_range
from bandviz.model.sample import Sample
from bandviz.sets.base import Claim, Guarantee
from bandviz.sets.explanation import Explanation
from bandviz.web.api import SLICE_SECONDS, Reply, Request, endpoint
from bandviz.web.parts import attributes, button, control
from bandviz.wording import percent

_GLIMPSE_SECONDS = 0.005


def counter_card(*extra: Component) -> Component:
    buttons = [
        button("Pause", "play", symbol="pause-fill", primary=True, id="counter-play"),
        button("One step", "step", symbol="skip-end-fill", icon_only=True, id="counter-step"),
        button(
            "Reset", "reset", symbol="arrow-counterclockwise", icon_only=True, id="counter-reset"
        ),
    ]
    samples = [
        button("Show the last miss", "last-miss", id="last-miss"),
        button("New sample", "new-sample", id="new-sample"),
    ]
    return html.Section(
        [
            html.H2("Live coverage", id="coverage-title"),
            html.Div(id="coverage-readout"),
            *extra,
            html.Div(buttons, className="button-row"),
            control("pace"),
            html.Div(samples, className="button-row"),
            control("replicate"),
        ],
        id="coverage",
        className="pane",
        **attributes(aria_labelledby="coverage-title"),
    )


def target_label(claim: Claim) -> str:
    if claim.target is None:
        return "No whole-curve target"
    words = {
        Guarantee.FINITE_SAMPLE: "If assumptions hold: ≥ {}",
        Guarantee.APPROXIMATE: "Approximate target: {}",
        Guarantee.ASYMPTOTIC: "Target as n grows: {}",
        Guarantee.POSTERIOR_MASS: "Posterior mass: {}",
        Guarantee.NONE: "Nominal, not guaranteed: {}",
    }
    return words[claim.guarantee].format(percent(claim.target))


def counter_target(
    claim: Claim, sample: Sample, explanation: Explanation | None = None
) -> dict[str, object]:
    """What the counter compares its rate with; a view's reply carries it as `data["target"]`."""
    if sample.truth is None:
        # A count around a fitted curve is no coverage, so it gets no target and no verdict.
        return {"value": None, "label": "Around the fitted curve: no coverage claim"}
    explanation = explanation or Explanation("")
    verdict = {"shortfall": explanation.shortfall, "expected": explanation.expected}
    return {"value": claim.target, "label": target_label(claim), "verdict": verdict}


def requested_replicates(request: Request) -> range:
    return replicate_range(request.body.get("start"), request.body.get("reps"))


def as_digits(hits: Mask) -> str:
    """A 1 for each hit and a 0 for each miss."""
    return (hits.astype(np.uint8) + ord("0")).tobytes().decode()


def glimpse(request: Request, build_seconds: float) -> str:
    """The first few outcomes, to go with a picture in a drag, where they cost next to nothing."""
    if request.body.get("dragging") is not True or build_seconds > _GLIMPSE_SECONDS:
        return ""
    experiment = request.source.experiment(request.scene)
    return as_digits(judge_replicates(request.scene, range(100), _GLIMPSE_SECONDS, experiment).hits)


@endpoint("coverage", background=True)
def next_batch(request: Request) -> Reply:
    """As many of the requested replicates as fit in one slice of time."""
    replicates, scene = requested_replicates(request), request.scene
    outcomes = judge_replicates(scene, replicates, SLICE_SECONDS, request.source.experiment(scene))
    return Reply(data={"start": replicates.start, "outcomes": as_digits(outcomes.hits)})
