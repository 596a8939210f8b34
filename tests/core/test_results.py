"""What every public result offers, and the warning for a setting that does nothing."""

import doctest
import sys
import warnings

import numpy as np
import pandas as pd
import pytest

import bandviz
from bandviz import Scene, UnusedSettingWarning
from bandviz.cli.main import main

STUDIES = {
    "SetComparison": {"sets": "posterior,tube,bonferroni,pivot-ball,chi2-ball", "n": 32},
    "CoverageMap": {"map_size": 2, "n": 32},
    "Sweep": {"sweep_values": "16,32"},
    "TalkTables": {},
    "ErrorSplit": {"set": "tube", "n": 32},
    "MissRate": {"n": 32},
    "ScaleChoice": {"n": 32},
    "SmootherWeights": {"n": 32},
    "TruthCoefficients": {"n": 32},
    "BallPivot": {"set": "pivot-ball", "n": 32},
}
X = np.linspace(0, 1, 40)
Y = np.sin(6 * X) + np.random.default_rng(0).normal(0, 0.2, 40)


def study(name):
    counts = name not in ("SmootherWeights", "TruthCoefficients")
    return getattr(bandviz, name)(Scene(**STUDIES[name], **{"reps": 4} if counts else {}))


@pytest.mark.parametrize("name", STUDIES)
def test_a_study_that_was_not_run_says_so_and_finishes_for_its_table_and_figure(name, tmp_path):
    finished, fresh = study(name).run(), study(name)
    assert ("call run()" in fresh.summary()) == (fresh.total > 0)
    assert "call run()" not in finished.summary()
    # Batches are cut by the clock, so two runs add up their sizes in different orders.
    pd.testing.assert_frame_equal(fresh.table(), finished.table(), rtol=1e-12)
    saved, drawn = study(name), study(name)
    saved.save(tmp_path / "table.csv")
    assert (tmp_path / "table.csv").read_text() == saved.run().csv()

    figure = drawn.figure()
    assert figure.to_json() == drawn.run().figure().to_json()
    assert figure.layout.title.text.startswith(finished.label)
    keyed = [trace.name for trace in figure.data if trace.showlegend]
    assert len(keyed) == len(set(keyed)) > 0
    titles = [axis.title.text for axis in (*figure.select_xaxes(), *figure.select_yaxes())]
    assert all(titles) or name == "TalkTables"
    assert not any("click" in title for title in titles)


def test_a_study_with_truths_of_its_own_refuses_a_function():
    with pytest.raises(bandviz.InputError, match="truths of its own"):
        bandviz.TalkTables(Scene(), np.sin)


@pytest.mark.parametrize(
    ("call", "idle", "used"),
    [
        (lambda **s: bandviz.fit(X, Y, **s), {"baryon": 0.02}, {"prior": "spline", "draws": 2}),
        (lambda **s: bandviz.fit(X, Y, set="convex", **s), {"prior": "spline"}, {"level": 0.8}),
        (lambda **s: bandviz.simulate("f1", n=32, **s), {"alpha": 0.5}, {"ell": 2, "seed": 1}),
        (lambda **s: bandviz.simulate(n=32, **s), {"lipschitz": 3}, {"alpha": 0.5}),
        (lambda **s: bandviz.count_coverage(reps=2, **s), {"replicate": 1}, {"sigma": 2}),
        (lambda **s: bandviz.catalog(X, Y, **s), {"ell": 2}, {"claim": "not-constant"}),
        (lambda **s: bandviz.probe(X, Y, model="line", **s), {"terms": 5}, {"level": 0.8}),
        (lambda **s: bandviz.Sweep(Scene(**s)), {"n": 64}, {"reps": 5, "study": "sweep"}),
        (lambda **s: bandviz.Sweep(Scene(**s)), {"replicate": 2}, {"truth": "f1"}),
        (lambda **s: bandviz.Sweep(Scene(**s), np.sin), {"truth": "f1"}, {"sigma": 2}),
        (lambda **s: bandviz.ErrorSplit(Scene(**s)), {"at": 0.2}, {"replicate": 2}),
    ],
)
def test_only_a_setting_that_cannot_affect_a_call_gets_a_warning(call, idle, used):
    with pytest.warns(UnusedSettingWarning) as caught:
        call(**idle, **used)
    assert [str(w.message) for w in caught] == [f"{key} has no effect here." for key in idle]
    assert caught[0].filename == __file__
    with warnings.catch_warnings(action="error"):
        call(**used)


@pytest.mark.parametrize(
    ("command", "idle"),
    [
        ("fit --n 32 --ell 2", "lipschitz"),
        ("coverage --reps 2 --n 32 --set tube", "ell"),
        ("compare --reps 2 --n 32 --sets tube,sniekers --ell 2", "lipschitz"),
        ("map --reps 2 --n 32 --map-size 2", "lipschitz"),
        ("diagnose weights --n 32 --at 0.5", "reps"),
        ("catalog --reps 1 --n 32 --entries 5 --truth f1", "beta"),
        ("cmb --peak-terms 8", "peak_curvature"),
    ],
)
def test_a_command_warns_of_a_flag_that_does_nothing(command, idle, capsys):
    assert main([*command.split(), f"--{idle.replace('_', '-')}", "2"]) == 0
    assert capsys.readouterr().err == f"bandviz: warning: {idle} has no effect here.\n"


@pytest.mark.parametrize("command", ["sweep --sweep-values 16,32", "catalog --n 32", "reproduce"])
def test_a_study_command_writes_its_figure(command, tmp_path):
    assert main([*command.split(), "--reps", "2", "-o", str(tmp_path / "figure.html")]) == 0
    assert "Plotly.newPlot" in (tmp_path / "figure.html").read_text()


@pytest.mark.parametrize("name", ["fit", "simulate", "catalog", "probe", "count_coverage", "Scene"])
def test_the_example_in_a_docstring_runs(name):
    documented = getattr(bandviz, name)
    names = vars(sys.modules[documented.__module__]) | {"bandviz": bandviz}
    examples = doctest.DocTestFinder().find(documented, globs=names)
    results = [doctest.DocTestRunner().run(example) for example in examples]
    assert sum(result.attempted for result in results) > 0
    assert not any(result.failed for result in results)
