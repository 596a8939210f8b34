"""Animations, and the traces of the counter's samples."""

import base64
import json
import os

import numpy as np
import pytest
from PIL import Image

import bandviz
from bandviz.cli.main import main
from bandviz.plotting.look import Look
from bandviz.plotting.sheet import SIZES, Captions
from bandviz.studies.animation import Animation, _picture
from bandviz.web.app import create_app
from bandviz.web.timetable import Timetable
from tests.support.live import chromium_path

CUSP = {"set": "posterior", "sigma": 0.3, "n": 100}


@pytest.fixture
def post(monkeypatch):
    client = create_app("/").server.test_client()
    monkeypatch.setattr(Timetable, "crowded", False)
    return lambda name, scene, **fields: (
        client.post(f"/api/{name}", json={"scene": scene, **fields}).json
    )


def numbers(array):
    return np.frombuffer(base64.b64decode(array["bdata"]), array["dtype"])


def test_each_frame_has_the_librarys_band_and_count_on_the_same_axes():
    animation = Animation.over("alpha", [0.3, 1, 2], bandviz.Scene(reps=40, **CUSP))
    sheets = animation.sheets("gif", Look(), SIZES["slide"], Captions(title="Mine"))
    assert len({tuple(sheet["layout"]["yaxis"]["range"]) for sheet in sheets}) == 1
    for alpha, sheet in zip([2, 1, 0.3], sheets, strict=True):
        fit = bandviz.simulate(alpha=alpha, **CUSP)
        band = next(trace for trace in sheet["data"] if trace["name"] == "band")
        assert np.isin(band["y"], [fit.lower, fit.upper]).all()
        low, high = sheet["layout"]["yaxis"]["range"]
        assert low < fit.lower.min() < fit.sample.truth.max() < high
        value, count = (note["text"] for note in sheet["layout"]["annotations"][-2:])
        assert value.endswith(f"{alpha}</b>")
        hits = bandviz.count_coverage(reps=40, alpha=alpha, **CUSP).hits
        assert count.startswith(f"{hits} of 40 covered")


@pytest.mark.skipif(not chromium_path(), reason="images need Chrome or Chromium on PATH")
def test_the_command_writes_a_gif_of_the_values_at_which_the_set_runs(
    tmp_path, capsys, monkeypatch
):
    monkeypatch.setenv("BROWSER_PATH", os.environ.get("BROWSER_PATH") or chromium_path())
    flags = "--over n --values 64,90,128 --set wavelet-ball --reps 20 --speed 5 --json"
    assert main(["animate", *flags.split(), "-o", str(tmp_path / "n.gif")]) == 0
    assert [row["reps"] for row in json.loads(capsys.readouterr().out)["rows"]] == [20, 0, 20]
    with Image.open(tmp_path / "n.gif") as gif:
        assert (gif.n_frames, gif.info["duration"]) == (2, 200)


@pytest.mark.parametrize(
    ("flags", "reason"),
    [("--over truth", "over must be one of"), ("--over alpha --truth f1", "changes nothing")],
)
def test_a_setting_that_cannot_be_played_is_refused(flags, reason, capsys):
    assert main(["animate", *flags.split()]) == 2
    assert reason in capsys.readouterr().err


@pytest.mark.parametrize("less_truth", [False, True])
def test_a_trace_is_the_counted_band_and_marks_its_misses(post, less_truth):
    scene = CUSP | {"alpha": 0.5}
    missed = bandviz.count_coverage(reps=12, **scene).misses
    assert 0 < len(missed) < 12
    for replicate in range(12):
        reply = post("traces", scene | {"less_truth": less_truth}, replicates=[replicate])
        (trace,), fit = reply["data"]["traces"], bandviz.simulate(replicate=replicate, **scene)
        assert trace["covered"] == (replicate not in missed) == (not trace["misses"])
        x, truth = numbers(trace["x"]), fit.sample.truth_at(fit.x)
        for line, edge in zip(trace["lines"], (fit.lower, fit.upper), strict=True):
            expected = np.interp(x, fit.x, edge - less_truth * truth)
            np.testing.assert_allclose(numbers(line), expected, atol=1e-4)
        outside = fit.x[(truth < fit.lower) | (truth > fit.upper)]
        assert all(place in outside for place, _ in trace["misses"])


def test_a_ball_has_only_a_centre_and_a_redrawn_truth_must_be_subtracted(post):
    (ball,) = post("traces", {"set": "pivot-ball"}, replicates=[0])["data"]["traces"]
    assert (len(ball["lines"]), ball["misses"]) == (1, [])
    redrawn = {"set": "posterior", "truth": "prior"}
    assert "its own truth" in post("traces", redrawn, replicates=[0])["error"]
    assert post("traces", redrawn | {"less_truth": True}, replicates=[0])["data"]["traces"]
    assert "error" in post("traces", {"reveal": False}, replicates=[0])


def test_traces_are_bounded_and_wait_for_a_crowd(post, monkeypatch):
    (trace,) = post("traces", {"n": 100_000}, replicates=[3])["data"]["traces"]
    assert len(json.dumps(trace)) < 4000
    for replicates in ([0] * 5, [-1], [True], None):
        assert "replicates must" in post("traces", {}, replicates=replicates)["error"]
    monkeypatch.setattr(Timetable, "crowded", True)
    assert post("traces", {}, replicates=[0])["data"] == {"traces": []}
    assert post("coverage", {}, single=True)["data"]["crowded"]


def test_a_gif_that_is_drawn_over_many_requests_is_the_same(post, monkeypatch):
    scene, over = CUSP | {"reps": 2}, {"over": "sigma"}
    progress = post("animation-step", scene, **over)["progress"]
    fields = {"subject": "animation", "kind": "gif", "size": "slide", "progress": progress} | over
    with monkeypatch.context() as patch:
        patch.setattr("bandviz.web.api._RESUMABLE_SECONDS", np.inf)
        whole = post("save", scene, **fields)["data"]
    _picture.cache_clear()
    monkeypatch.setattr("bandviz.web.api._RESUMABLE_SECONDS", 1e-9)
    *earlier, last = (post("save", scene, **fields) for _ in whole["figures"])
    assert earlier == [{"busy": True}] * 19
    assert last["data"] == whole
