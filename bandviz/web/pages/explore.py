"""Explore: what does this set look like, and how often does it cover?"""

import time

from dash import html
from dash.development.base_component import Component

from bandviz.figures.sets import set_figure
from bandviz.model.sample import Sample
from bandviz.model.truths import TRUTHS
from bandviz.scene import Scene
from bandviz.sets.explanation import Explanation
from bandviz.sets.registry import SETS
from bandviz.sets.results import Ball, Band
from bandviz.web.api import Reply, Request, endpoint
from bandviz.web.counter import counter_card, counter_target, glimpse
from bandviz.web.page import Page
from bandviz.web.panels import panels
from bandviz.web.parts import control, page_body, plot, set_keys, sidebar, unused_by_set
from bandviz.web.source import source_picker

_SLIDERS = ("n", "c", "alpha", "beta", "ell")
_DRAWER = ("truth", "sigma", "level", "noise", "seed", "draws", "reveal")


def layout() -> Component:
    own = [control(key, optional=True) for key in set_keys() if key not in _SLIDERS + _DRAWER]
    main = [source_picker(), control("set"), *own, *map(control, _SLIDERS)]
    sentence = html.P(
        [html.Span(id=part) for part in ("claim", "assumptions", "count-verdict")], id="sentence"
    )
    figure = plot("main-plot", "The data, the set and the truth", "main")
    return page_body(
        sidebar(main, [control(key) for key in _DRAWER]),
        [html.Div([figure, html.P(id="facts"), sentence], className="pane showcase"), panels()],
        counter_card(),
    )


@endpoint("explore")
def view(request: Request) -> Reply:
    scene, source = request.scene, request.source
    set_type, sample = SETS[scene.set], source.sample(scene)
    began = time.perf_counter()
    result = set_type.build(scene, sample)
    first_outcomes = glimpse(request, time.perf_counter() - began)
    claim = set_type.claim(scene, sample)
    explanation = source.explain(scene, sample, result)
    if not scene.reveal and sample.truth is not None:
        explanation = Explanation("")
    inactive = unused_by_set(scene)
    if sample.truth is not None:
        inactive = {k: v for k, v in inactive.items() if k not in TRUTHS[scene.truth].settings}
    return Reply(
        figures={"main-plot": source.dress(set_figure(sample, result, scene, request.look))},
        text={
            "claim": claim.text,
            "assumptions": explanation.text,
            "facts": " · ".join([*_facts(scene, sample, result), f"guarantee: {claim.guarantee}"]),
        },
        inactive=inactive | source.inactive(scene),
        estimates={"c": result.c} if isinstance(result, Band) and result.c else {},
        data={"target": counter_target(claim, sample, explanation), "glimpse": first_outcomes},
    )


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


PAGE = Page("explore", "Explore", 0, layout, counter="coverage")
