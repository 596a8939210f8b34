import json
from dataclasses import replace

import numpy as np
import pytest

import bandviz
from bandviz import InputError, Scene
from bandviz.cli.main import main
from bandviz.coverage.count import with_pinned_hits
from bandviz.coverage.rate import HIT, coverage_task
from bandviz.model.designs import Random
from bandviz.sets.registry import SETS
from bandviz.web.api import Progress, Request, call
from bandviz.web.page import all_pages
from tests.support.export import filmed

BANDS = [name for name, kind in SETS.items() if kind.shape == "band"]


def pinned_in(scene):
    return scene.pinned(scene.setup())


def ask(name, scene, data=None, **body):
    all_pages()
    return call(name, Request(scene, body=body, own_data=data))


@pytest.mark.parametrize("name", BANDS)
def test_every_band_is_built_and_counted_on_the_samples_of_the_other_grid(name):
    other = "bonferroni" if SETS[name].end_gap else "sniekers"
    alone = Scene(set=other, truth="prior", n=32, sigma=0.5)
    scene = alone.replace(pin=name + (",level=0.5" if "level" in SETS[name].declared() else ""))
    pinned = pinned_in(scene)
    rows = with_pinned_hits(coverage_task(scene.setup().method, scene.setup().experiment()), pinned)
    for replicate, (hit, *_) in enumerate(rows.rows(range(3))):
        shown = alone.replace(replicate=replicate).setup().sample()
        sample, band = pinned_in(scene.replace(replicate=replicate)).as_shown()
        assert np.array_equal(sample.x, shown.x)
        assert np.array_equal(sample.y, shown.y)
        assert np.isin(shown.x, band.x).all()
        assert band.covers(shown) == hit


@pytest.mark.parametrize(("other", "name"), [("bonferroni", "sniekers"), ("local", "cosine")])
def test_on_the_other_grid_it_is_the_band_that_the_shown_y_give(other, name):
    # A flat truth has the same y on both grids, so the band alone is an independent reference.
    flat = {"formula": "0*x", "n": 50}
    alone = bandviz.simulate(set=name, **flat)
    both = bandviz.simulate(set=other, pin=name, **flat)
    assert not np.array_equal(both.sample.x, alone.sample.x)
    ours = np.interp(both.sample.x, both.pinned.x, both.pinned.centre)
    assert ours == pytest.approx(np.interp(alone.sample.x, alone.x, alone.centre))
    assert both.pinned.region.size == pytest.approx(alone.region.size, rel=0.01)


def test_on_the_other_grid_it_is_the_band_that_the_solver_for_any_x_gives():
    both = bandviz.simulate("f1", set="bonferroni", n=50, pin="pointwise,start=free,c=2")
    direct = both.pinned.setup.method.build(replace(both.sample, design=Random()))
    assert both.pinned.x == pytest.approx(direct.x)
    assert both.pinned.lower == pytest.approx(direct.lower)
    assert both.pinned.upper == pytest.approx(direct.upper)


@pytest.mark.parametrize(
    "shared",
    [
        {"set": "sniekers", "noise": "estimated"},
        {"set": "bonferroni", "design": "random", "correlation": 0.3, "assume_correlation": 0.3},
    ],
)
def test_on_one_design_each_count_is_that_of_the_band_alone(shared):
    shared |= {"n": 40, "reps": 60}
    both = bandviz.count_coverage(pin="posterior,prior=spline,level=0.8", **shared)
    alone = bandviz.count_coverage(**shared | {"set": "posterior"}, prior="spline", level=0.8)
    assert 0 < alone.hits < 60
    assert np.array_equal(both.pinned.outcomes, alone.outcomes)
    assert np.array_equal(both.outcomes, bandviz.count_coverage(**shared).outcomes)


def test_a_pin_holds_what_the_band_reads_and_no_more():
    scene = Scene(set="posterior", prior="spline", level=0.9, ell=3, draws=4, n=30, c="likelihood")
    assert scene.as_pin() == "posterior,level=0.9,prior=spline"
    kept = pinned_in(Scene(set="tube", level=0.5, pin=scene.as_pin())).method
    assert kept == scene.replace(draws=0).setup().method
    # A default that came with the user's curve stays when the curve goes.
    assert Scene(set="posterior", formula="x").as_pin() == "posterior,start=free"
    assert f"pin={scene.as_pin()!r}" in bandviz.simulate(pin=scene.as_pin()).origin().python()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("nothing", "a band's name"),
        ("pivot-ball", "is a ball"),
        ("posterior,n=20", "a setting of posterior"),
        ("posterior,pin=tube", "a setting of posterior"),
        ("posterior,level=2", "level must be"),
        ("posterior,level=0.9,level=0.8", "twice"),
        ("posterior" + " " * 300, "must be a band's name"),
    ],
)
def test_a_bad_pin_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        Scene(pin=text)


def test_a_pin_that_cannot_run_says_why_and_leaves_the_other_set():
    scene = Scene(set="posterior", design="random", n=30, pin="sniekers")
    assert "needs an equally spaced" in ask("explore", scene).text["pinned-claim"]
    assert list(ask("coverage", scene, progress=Progress(total=2)).data) == ["outcomes"]
    with pytest.raises(InputError, match="needs an equally spaced"):
        bandviz.simulate(**scene.given())


def test_on_own_data_it_is_the_band_that_fit_gives(tmp_path, capsys):
    rng = np.random.default_rng(1)
    x = np.sort(rng.uniform(0, 6, 60))
    y = np.sin(x) + 0.2 * rng.standard_normal(60)
    alone = bandviz.fit(x, y, set="posterior", prior="spline")
    path = tmp_path / "data.csv"
    np.savetxt(path, np.c_[x, y], delimiter=",", header="x,y", comments="")
    assert main(["fit", str(path), "--pin", "posterior,prior=spline", "--json"]) == 0
    record = json.loads(capsys.readouterr().out)
    assert record["pinned"]["lower"] == record["pinned_lower"] == pytest.approx(alone.lower)
    both = bandviz.fit(x, y, pin="posterior,prior=spline")
    (area,) = [trace for trace in both.figure().data if trace.name == "pinned band"]
    assert area.fill == "toself"
    pinned = both.pinned.setup
    samples = [setup.experiment().sample(2).y for setup in (pinned, pinned.shown)]
    assert np.array_equal(*samples)


def test_an_export_replays_both_counts():
    settings = {"set": "bonferroni", "n": 20, "pin": "pointwise,level=0.99"}
    content = filmed(0, settings=settings)
    counted = bandviz.count_coverage(reps=len(content["outcomes"]), **settings)
    for name, result in (("outcomes", counted), ("pinned", counted.pinned)):
        assert list(map(int, content[name])) == result.outcomes[:, HIT].tolist()
    assert "Pinned" in content["shown"]["pinned"]
    assert "covered," not in content["hidden"]["pinned"]
    assert "missed," not in content["hidden"]["pinned"]
