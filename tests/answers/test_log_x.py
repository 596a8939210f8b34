"""A fit on log x is that of the logarithms, and speaks of x itself."""

import re

import numpy as np
import pytest

import bandviz

RNG = np.random.default_rng(0)
X = np.sort(10 ** RNG.uniform(-3, 3, 150))
Y = np.exp(-(np.log10(X) ** 2)) + 0.05 * RNG.standard_normal(150)


def test_the_band_is_that_of_the_logarithms_at_the_users_own_x():
    fit, by_hand = bandviz.fit(X, Y, log_x=True), bandviz.fit(np.log10(X), Y)
    assert fit.x.tolist() == X.tolist()
    assert fit.lower == pytest.approx(by_hand.lower)
    assert np.array(fit.rises) == pytest.approx(10 ** np.array(by_hand.rises))
    assert fit.peak[0] < 1 < fit.peak[1]
    assert f"{fit.peak[1]:.3g}" in fit.answers.sentence
    figure = fit.figure()
    assert (figure.layout.xaxis.type, figure.layout.xaxis.range[1]) == (
        "log",
        pytest.approx(3, 0.1),
    )


def test_probes_and_catalogs_take_and_give_the_users_own_x():
    logs = np.log10(X)
    block = bandviz.probe(X, Y, probes="0.1 to 10, 0 to 1", log_x=True).table()
    assert (
        block.low.tolist() == bandviz.probe(logs, Y, probes="-1 to 1, -9 to 0").table().low.tolist()
    )
    peak = bandviz.probe(X, Y, windows="0.01 to 100", log_x=True).table()
    assert peak.x_from[0] in X
    assert peak.x_from[0] < 1 < peak.x_to[0]
    asked = {"catalog": "peak-terms", "entries": [16]}
    found = bandviz.catalog(X, Y, x_from="0.01", x_to="100", log_x=True, **asked).table()
    by_hand = bandviz.catalog(logs, Y, x_from="-2", x_to="2", **asked).table()
    assert found.x_to[0] == pytest.approx(10 ** by_hand.x_to[0])


def test_it_is_suggested_only_where_x_crowds_at_the_left(cli, cli_json, tmp_path):
    for x, suggested in ((np.arange(1.0, 1500, 10), False), (X, True)):
        np.savetxt(tmp_path / "d.txt", np.column_stack([x, Y]))
        assert ("--log-x" in cli("fit", tmp_path / "d.txt")[2]) == suggested
    found = cli_json("fit", "--log-x", tmp_path / "d.txt")
    assert found["x"] == found["data"]["x"] == X.tolist()


def test_a_control_at_zero_is_kept_and_set_apart(shared_data):
    fit = bandviz.fit(
        bandviz.read(shared_data / "files" / "ryegrass.csv", "conc", "rootl"), log_x=True
    )
    assert fit.x.tolist() == [0, 0.94, 1.88, 3.75, 7.5, 15, 30]
    assert re.search(r"lower at conc = (15|30) than at 0,", fit.answers.sentence)
    steps, axis = np.diff(fit.sample.x), fit.figure().layout.xaxis
    assert steps[0] > 1.5 * steps[1:].max()
    assert (axis.ticktext[0], axis.tickvals[0]) == ("0", pytest.approx(10 ** fit.sample.x[0]))


def test_what_has_no_logarithm_is_refused():
    with pytest.raises(bandviz.InputError, match="negative in 1 of 150 rows"):
        bandviz.fit(X - X[1], Y, log_x=True)
    with pytest.raises(bandviz.InputError, match="these x are dates"):
        bandviz.fit(bandviz.example(), log_x=True)
