"""Explore: what does this set look like, and how often does it cover?"""

import time
from dataclasses import replace

from dash import html
from dash.development.base_component import Component

from bandviz.coverage.causes import explanation
from bandviz.errors import InputError
from bandviz.fitting.answers import span_words
from bandviz.fitting.figures import shows_answers
from bandviz.fitting.fit import Fit
from bandviz.fitting.groups import Group, GroupFits, fit_of
from bandviz.model.designs import Observed
from bandviz.results.result import Result
from bandviz.scene import Scene
from bandviz.scene.pin import pin_label
from bandviz.scene.setup import DECORATIONS
from bandviz.sets.registry import SETS
from bandviz.sets.requirements import assess, missing_from
from bandviz.sets.results import Ball, Band
from bandviz.web.api import Refusal, Reply, Request, endpoint
from bandviz.web.checks import with_residual_checks
from bandviz.web.counter import (
    NO_TARGET,
    counter_card,
    counter_target,
    first_outcomes,
    target_label,
)
from bandviz.web.curve import BAR_KEYS, curve_bar, own_curve_buttons
from bandviz.web.finding import badge, finding
from bandviz.web.page import Page, Save
from bandviz.web.panels import offered_panels, panels
from bandviz.web.parts import (
    NOISE_KEYS,
    button,
    line,
    method_keys,
    page_body,
    plot,
    section,
    showcase,
    sidebar,
    simulation_keys,
    source_picker,
    table,
)
from bandviz.web.saves import saves
from bandviz.wording import count

_SLIDERS = ("c", "ell", "level", "n", "sigma", "alpha", "beta")
_SHOWN = ("show_answers", "draws", "prior_draws", "reveal")
_DRAWER = (*_SHOWN, "ell_rule", "start", "design", *NOISE_KEYS, "noise", "seed")


def layout() -> Component:
    placed = (*_SLIDERS, *_DRAWER, *BAR_KEYS, "truth", "handles")
    of_sets = [key for key in method_keys() if key not in placed]
    own = of_sets + simulation_keys([*placed, *of_sets])
    figure = plot("main-plot", "The data, the set and the truth", "main")
    found = finding(
        ["finding", "answer"], ["claim", "assumptions", "count-verdict", "pinned-claim"]
    )
    truth: list[Component | str] = ["truth", own_curve_buttons()]
    return page_body(
        sidebar(
            [source_picker(), "set", pin_controls(), *truth, *own, *_SLIDERS],
            _DRAWER,
            optional=own,
        ),
        [showcase(curve_bar(), figure, found), groups_card(), panels()],
        *with_residual_checks(counter_card(answers_tally())),
    )


@endpoint("explore")
def view(request: Request) -> Reply:
    try:
        return _shown(request)
    except InputError as error:
        raise Refusal(error, request.idle()) from error


def _shown(request: Request) -> Reply:
    scene, setup, began = request.scene, request.setup, time.perf_counter()
    fit = fit_of(scene, setup)
    if isinstance(fit, GroupFits):
        reply = groups_reply(fit, request)
        reply.text |= {"finding": "", **not_drawn(scene, "Each group has a band already.")}
        data = {"target": NO_TARGET, "countsAnswers": False, "hasAnswers": True}
        return replace(reply, data=data | {"panels": offered_panels(request)})
    # A pinned band can be slow to judge even where its picture was at hand.
    outcomes = "" if scene.pin else first_outcomes(request, time.perf_counter() - began)
    fit, pinned_words, pinned_target = add_pinned(fit)
    conditions = explanation(setup, None) if scene.reveal else ""
    target = NO_TARGET if request.data else counter_target(fit.claim, scene.reveal)
    found = fit.finding()
    return Reply(
        figures={"main-plot": fit.draw(request.look)},
        text={
            **pinned_words,
            **badge(fit.claim, setup if scene.reveal and not request.data else None),
            "answer": band_answer(request, fit) or ("" if found else _size_of(fit)),
            "finding": found,
            "claim": fit.claim.text,
            "assumptions": " ".join(setup.source.remarks()) if request.data else conditions,
            "facts": " · ".join(fit.facts()),
        },
        props={"group-answers": {"children": None}} if request.data else {},
        inactive=request.idle(),
        unavailable={"set": _unavailable_sets(request)},
        estimates=fit.estimates(),
        data={
            "target": target | pinned_target,
            "firstOutcomes": outcomes,
            "countsAnswers": request.counts_answers,
            "panels": offered_panels(request),
            "hasAnswers": isinstance(fit.region, Band) and shows_answers(scene, fit.sample),
        },
    )


def _size_of(fit: Fit) -> str:
    """The finding where there is no truth to hold the set against, and no answer to read."""
    if fit.refuted:
        return fit.refuted
    if isinstance(fit.region, Ball):
        return f"The ball holds the curves within a radius of {fit.radius:.3g} of its centre."
    return f"The band's mean half-width is {fit.region.size:.3g}."


def _unavailable_sets(request: Request) -> list[str]:
    """Those that need what a user's data never give. A simulation can be changed to suit any."""
    kinds = SETS.items() if request.data else ()
    return [name for name, kind in kinds if missing_from(Observed(), request.scene.build(kind))]


@saves("set")
def shown_set(request: Request) -> Result:
    fit = fit_of(request.scene, request.setup)
    return add_pinned(fit)[0] if isinstance(fit, Fit) else fit


@saves("answers")
def shown_answers(request: Request) -> Result:
    return fit_of(request.scene, request.setup).answers


def _open_panel(scene: Scene) -> str | None:
    return None if scene.panel == "none" else "panel"


PAGE = Page(
    "explore",
    "Explore",
    0,
    layout,
    saves=[
        Save("set", "The band or ball", items=["scene"]),
        Save("answers", "Its answers", when="hasAnswers"),
    ],
    counter="coverage",
    work=_open_panel,
    question="Does the band contain the whole true curve?",
    setting="It sees only the data: y = f(x) + noise of size σ, at n values of x.",
    has_examples=True,
)


def pin_controls() -> Component:
    unpin = html.Button(name="unpin", id="unpin", className="btn-close", title="Unpin this band")
    kept = html.Div([html.Span(id="pinned-name"), unpin], id="pinned", hidden=True)
    pin = button("Pin this band", "pin", symbol="pin-angle", id="pin")
    return html.Div([pin, kept], id="pinning")


@endpoint("pin")
def pin_this_band(request: Request) -> Reply:
    return Reply(data={"pin": request.scene.as_pin(request.data)})


def add_pinned(fit: Fit) -> tuple[Fit, dict[str, str], dict[str, object]]:
    """The fit with any pinned band, the words on that band, and its part of the counter's target.

    A band that cannot be built here says why, and leaves the other set on show.
    """
    scene = fit.scene
    try:
        fit = fit.with_pinned()
    except InputError as error:
        return fit, not_drawn(scene, error.message), {}
    if not (pinned := fit.pinned):
        return fit, _words(scene, ""), {}
    facts = [f"mean half-width {pinned.band.size:.3g}"]
    if pinned.refuted:
        facts = [f"refuted ({pinned.refuted.rstrip('.')})"]
    elif not fit.observations and scene.reveal:
        facts.insert(0, "covered" if pinned.band.covers(pinned.sample) else "missed")
    sentence = f"Pinned: {pin_label(scene.pin)}; {', '.join(facts)}. {pinned.claim.text}"
    if scene.reveal and not fit.observations:
        sentence += f" {assess(pinned.setup.method, pinned.setup.experiment()).text}"
    label = "" if fit.observations else target_label(pinned.claim)
    return fit, _words(scene, sentence), {"pinned": {"label": label}}


def not_drawn(scene: Scene, reason: str) -> dict[str, str]:
    return _words(scene, "The pinned band is not drawn. " + reason)


def _words(scene: Scene, sentence: str) -> dict[str, str]:
    if not scene.pin:
        return {"pinned-name": "", "pinned-claim": ""}
    return {"pinned-name": f"Pinned: {pin_label(scene.pin)}", "pinned-claim": sentence}


def answers_tally() -> Component:
    """For the counter's card."""
    parts = [
        html.H3("All answers right at once"),
        line("answers-tally", "answers-rate", "answers-count"),
    ]
    return html.Div(parts, id="answer-coverage", className="right-tally", hidden=True)


def groups_card() -> Component:
    return section("Answers for each group", None, "offstage", id="group-answers", tabIndex=0)


def band_answer(request: Request, fit: Fit) -> str:
    if isinstance(fit.region, Ball):
        return "A ball is of one curve, so this is the chosen group's." if request.grouped else ""
    shown = shows_answers(request.scene, fit.sample) and not fit.refuted
    return fit.answers.sentence if shown else ""


def groups_reply(fits: GroupFits, request: Request) -> Reply:
    comparison, guarantee = fits.comparison, fits.claim.guarantee
    shown = count(len(comparison.groups), "group")
    header = [comparison.column, "Rows", "Rises within", "Falls within", "Peak", "Trough"]
    return Reply(
        figures={"main-plot": fits.draw(request.look)},
        text={
            **badge(fits.claim),
            "answer": comparison.sentence(),
            "claim": comparison.claim(),
            "assumptions": " ".join(comparison.remarks()),
            "facts": f"{shown} by {comparison.column!r} · guarantee: {guarantee}",
        },
        props={"group-answers": {"children": table(header, map(_row, comparison.groups))}},
        inactive=request.idle() | dict.fromkeys(DECORATIONS, "Groups are drawn without curves."),
        estimates={},
    )


def _row(group: Group) -> list[str]:
    rows, write = group.setup.observations, group.sample.x_text
    assert rows
    cells = [group.name, f"{rows.rows_used:,}"]
    if group.answers is None:
        return [*cells, f"Refuted: {group.band.refuted}"]
    if not (group.answers.rises or group.answers.falls):
        return [*cells, "none shown", "none shown", "anywhere", "anywhere"]
    found = group.answers.by_kind().values()
    return cells + [
        ", ".join(span_words(s, write) for s in spans) or "none shown" for spans in found
    ]
