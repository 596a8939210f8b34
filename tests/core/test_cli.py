import socket

import numpy as np
import pytest

from bandviz.priors.eigenbasis import design
from bandviz.scene import Scene
from tests.support.scenes import outcomes_of


def test_fit_is_replicate_zero_of_the_coverage_study(cli_json):
    fit = cli_json("fit", "--n", 200, "--c", "risk")
    width = np.sqrt(np.log(200)) * (fit["c"] / 200) ** 0.25
    np.testing.assert_allclose(np.subtract(fit["upper"], fit["centre"]), width)
    assert outcomes_of(Scene(n=200, c="risk"), range(9)).sizes[0] == pytest.approx(width, 1e-9)
    assert set(design(200)) == set(fit["data"]["x"]) <= set(fit["x"])
    assert (fit["rows_used"], fit["rows_dropped"]) == (200, 0)


def test_coverage_reports_the_engines_outcomes(cli_json):
    report = cli_json("coverage", "--reps", 150, "--alpha", 0.5)
    outcomes = outcomes_of(Scene(alpha=0.5), range(150))
    assert (report["reps"], report["hits"]) == (150, outcomes.hits.sum())
    assert report["mean_size"] == pytest.approx(outcomes.sizes.mean())
    assert report["rms_size"] == pytest.approx(np.sqrt(np.mean(outcomes.sizes**2)))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("fit --n 5", "n must be a whole number from 10 to 100,000"),
        ("fit --alpha nan", "alpha must be a number from 0.1 to 2"),
        ("fit --c -1", "c must be a number from 1e-06 to 1,000,000, or likelihood, or risk"),
        ("coverage --set cone", "set must be one of sniekers"),
        ("coverage --reps 0", "reps must be a whole number from 1"),
        ("coverage --reps lots", "--reps"),
        ("coverage --colour=red", "--colour"),
        ("serve --port 70000", "port must be from 0 to 65535"),
        ("serve --prefix a?b", "prefix"),
        ("paint", "paint"),
    ],
)
def test_bad_input_is_one_line_that_names_the_cause(cli, arguments, cause):
    status, out, err = cli(*arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_a_busy_port_is_one_line(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, err = cli("serve", "--port", taken.getsockname()[1])
    assert status == 2
    assert "Cannot listen on 127.0.0.1" in err
