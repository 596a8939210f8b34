"""Each example shows what its name says, and the words around it are true and explained."""

import re

import numpy as np
import pytest

import bandviz
from bandviz.scene import Scene
from bandviz.sets.registry import SETS
from bandviz.web.api import Request, call
from bandviz.web.finding import BADGES
from bandviz.web.glossary import TERMS
from bandviz.web.page import EXAMPLES, all_pages


def counted(example, **changes):
    return bandviz.count_coverage(**{"reps": 200} | EXAMPLES[example].settings | changes)


def shown(page="explore", **settings):
    return call(all_pages()[page].name, Request(Scene(**settings))).text


def test_a_95_percent_band_fails_at_the_tip_and_not_once_it_is_blunt():
    fit = bandviz.simulate(**EXAMPLES["fails"].settings)
    assert fit.claim.target == 0.95
    assert np.abs(fit.band.x[fit.band.misses(fit.sample)] - 0.7).min() < 0.005
    assert counted("fails").interval[1] < 0.5
    assert counted("fails", alpha=1).rate > 0.9


def test_the_ribbon_has_ggplots_settings_and_seldom_holds_the_curve():
    scene = Scene(**EXAMPLES["ribbon"].settings)
    assert (scene.set, scene.span, scene.level, scene.intervals) == (
        "loess",
        0.75,
        0.95,
        "pointwise",
    )
    assert counted("ribbon").interval[1] < 0.35


def test_the_drawn_curve_is_covered_until_a_spike_is_pulled_out():
    # 200 replicates cannot tell its 98% from 95%.
    assert counted("by-hand", reps=1000).interval[0] > 0.95
    spiked = EXAMPLES["by-hand"].settings["handles"].replace("0.5_0.00", "0.5_0.7")
    assert counted("by-hand", handles=spiked).interval[1] < 0.25


def test_the_prior_that_oversmooths_covers_once_its_order_is_the_truths():
    assert counted("oversmooth").rate < 0.02
    assert counted("oversmooth", prior_order=1).interval[1] > 0.95


def test_the_animation_narrows_until_it_is_refuted():
    entries = list(bandviz.catalog(**EXAMPLES["lipschitz"].settings))
    sizes = [entry.size for entry in entries]
    assert sizes == sorted(sizes, reverse=True)
    assert (entries[0].status, entries[-1].status) == ("stands", "refuted")


@pytest.mark.parametrize("name", SETS)
def test_the_finding_is_the_verdict_and_every_symbol_after_it_is_explained(name):
    settings = {"set": name, "n": 64, "alpha": 0.3, "sigma": 0.2}
    text, fit = shown(**settings), bandviz.simulate(**settings)
    result = fit.ball if SETS[name].shape == "ball" else fit.band
    assert bool(re.search("holds|inside", text["finding"])) == result.covers(fit.sample)
    assert shown(**settings, reveal=False)["finding"] == ""
    symbols = re.findall("ℓₙ|ĉ|[α-ω]", " ".join(text.values()))
    assert set(symbols) <= TERMS.keys()


def test_published_widths_appear_on_request():
    talk = all_pages()["catalog"].defaults
    assert "published" not in shown("catalog", **talk)["catalog-remarks"]
    assert "published w = 0.14" in shown("catalog", **talk, published=True)["catalog-remarks"]


@pytest.mark.parametrize(
    ("settings", "tone", "words"),
    [
        ({}, "holds", "Guarantee holds here, as n grows"),
        ({"alpha": 0.3}, "broken", "Guarantee broken by α < β"),
        ({"c": 2}, "broken", "Guarantee broken by the choice of c"),
        ({"alpha": 0.3, "reveal": False}, "open", "Asymptotic, if assumptions hold"),
        ({"set": "bonferroni"}, "holds", "Guarantee holds here"),
        (
            {"set": "lipschitz", "correlation": 0.5},
            "broken",
            "Guarantee broken by correlated noise",
        ),
        ({"set": "monotone", "truth": "f1"}, "broken", "Guarantee broken by this truth"),
        ({"set": "posterior"}, "open", "No guarantee: posterior mass"),
        (
            {"set": "posterior", "truth": "prior", "c": 1},
            "holds",
            "Guarantee holds here, on average",
        ),
        ({"set": "pointwise", "truth": "prior", "c": 1}, "open", "No guarantee"),
        ({"set": "local"}, "open", "No theorem: checked by simulation"),
    ],
)
def test_the_badge_says_whether_the_guarantee_holds_and_what_breaks_it(settings, tone, words):
    text = shown(n=64, **settings)
    assert {id: text[id] for id in BADGES if text[id]} == {f"badge-{tone}": words}
