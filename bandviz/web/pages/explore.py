"""Explore: what does this set look like, and how often does it cover?"""

import time
from dataclasses import replace

from dash.development.base_component import Component

from bandviz.analysis.setup import Explanation
from bandviz.errors import InputError
from bandviz.figures.sets import set_figure
from bandviz.library.groups import fit_of
from bandviz.library.result import Result
from bandviz.model.sample import Sample
from bandviz.scene import Scene
from bandviz.sets.results import Ball, Band
from bandviz.web.answers import answers_tally, band_answer, groups_card, groups_reply
from bandviz.web.api import Refusal, Reply, Request, endpoint
from bandviz.web.checks import with_residual_checks
from bandviz.web.counter import NO_TARGET, counter_card, counter_target, first_outcomes
from bandviz.web.curve import BAR_KEYS, curve_bar
from bandviz.web.finding import finding
from bandviz.web.page import Page
from bandviz.web.panels import panels
from bandviz.web.parts import (
    NOISE_KEYS,
    line,
    method_keys,
    page_body,
    plot,
    showcase,
    sidebar,
    simulation_keys,
    source_picker,
)
from bandviz.web.pinned import add_pinned, not_drawn, pin_controls
from bandviz.web.saves import saves

_SLIDERS = ("c", "ell", "level", "n", "sigma", "alpha", "beta")
_DRAWER = ("start", "design", *NOISE_KEYS, "noise", "seed", "draws", "reveal")


def layout() -> Component:
    placed = (*_SLIDERS, *_DRAWER, *BAR_KEYS, "handles")
    own = [key for key in method_keys() + simulation_keys(placed) if key not in placed]
    figure = plot("main-plot", "The data, the set and the truth", "main")
    sentence = line(
        "sentence", "finding", "count-verdict", "answer", "claim", "assumptions", "pinned-claim"
    )
    return page_body(
        sidebar(
            [source_picker(), "set", pin_controls(), *own, *_SLIDERS, "show_answers"],
            _DRAWER,
            optional=own,
        ),
        [showcase(curve_bar(), figure, line("facts"), sentence), groups_card(), panels()],
        *with_residual_checks(counter_card(answers_tally())),
    )


@endpoint("explore")
def view(request: Request) -> Reply:
    try:
        return _shown(request)
    except InputError as error:
        raise Refusal(error, request.idle()) from error


def _shown(request: Request) -> Reply:
    scene, setup = request.scene, request.setup
    if request.grouped and setup.method.shape == "band":
        reply = groups_reply(request)
        reply.text |= {"finding": "", **not_drawn(scene, "Each group has a band already.")}
        return replace(reply, data={"target": NO_TARGET})
    sample = setup.sample()
    began = time.perf_counter()
    result = setup.method.build(sample)
    # A pinned band can be slow to judge even where its picture was at hand.
    outcomes = "" if scene.pin else first_outcomes(request, time.perf_counter() - began)
    figure = set_figure(sample, result, scene, request.look)
    figure, pinned_words, pinned_target = add_pinned(request, figure)
    claim = setup.method.claim(sample)
    explanation = setup.explain(sample, result) if scene.reveal else Explanation("")
    target = NO_TARGET if request.data else counter_target(claim, explanation)
    return Reply(
        figures={"main-plot": request.in_own_units(figure)},
        text={
            **pinned_words,
            "answer": band_answer(request, sample, result),
            "finding": finding(sample, result, scene.reveal),
            "claim": claim.text,
            "assumptions": " ".join(setup.source.remarks()) if request.data else explanation.text,
            "facts": " · ".join([*_facts(scene, sample, result), f"guarantee: {claim.guarantee}"]),
        },
        props={"group-answers": {"children": None}} if request.data else {},
        inactive=request.idle(),
        estimates={"assume_correlation": sample.correlation} | _estimates(result),
        data={
            "target": target | pinned_target,
            "firstOutcomes": outcomes,
            "countsAnswers": request.counts_answers,
        },
    )


@saves("set")
def shown_set(request: Request) -> Result:
    return fit_of(request.scene, request.data)


@saves("answers")
def shown_answers(request: Request) -> Result:
    return fit_of(request.scene, request.data).answers


def _estimates(result: Band | Ball) -> dict[str, float]:
    if isinstance(result, Ball):
        return {}
    return {**result.estimates, **({"c": result.c} if result.c else {})}


def _facts(scene: Scene, sample: Sample, result: Band | Ball) -> list[str]:
    facts = []
    if sample.truth is not None:
        verdict = "covered" if result.covers(sample) else "missed"
        facts.append(f"Replicate {scene.replicate:,}" + (f": {verdict}" if scene.reveal else ""))
    if isinstance(result, Ball):
        facts.append(f"radius {result.size:.3g}")
    elif not result.refuted:
        facts.append(f"mean half-width {result.size:.3g}")
        if result.critical_value is not None:
            facts.append(f"critical value {result.critical_value:.3g}")
    return facts + [f"{label} {value}" for label, value in result.facts.items()]


def _open_panel(scene: Scene) -> str | None:
    return None if scene.panel == "none" else "panel"


PAGE = Page(
    "explore",
    "Explore",
    0,
    layout,
    counter="coverage",
    work=_open_panel,
    question="Does the band contain the whole true curve?",
    setting="Each y = f(x) + noise of size σ, at n values of x. The band sees only the data.",
    has_examples=True,
)
