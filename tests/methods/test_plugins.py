"""A user's function as a set."""

import pickle
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Literal

import cloudpickle
import numpy as np
import pytest

import bandviz
from bandviz import InputError, Scene
from bandviz.cli.plugins import load_plugins
from bandviz.scene import SETTINGS
from bandviz.scene.link import read_query
from bandviz.sets.registry import SETS
from tests.support.live import ROOT
from tests.support.plugins import STRIP


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(STRIP)
    return path


def margin_of(fit):
    return round(float(np.mean(fit.upper - fit.centre)), 9)


def test_a_plugin_counts_as_the_built_in_band_of_its_formula(cli_json, file):
    flags = ("--n", 50, "--level", 0.6, "--reps", 60)
    own = cli_json("coverage", "--plugin", file, "--set", "my-strip", *flags)
    assert 0 < own["hits"] == cli_json("coverage", "--set", "bonferroni", *flags)["hits"] < 60
    wider = cli_json("coverage", "--plugin", file, "--set", "my-strip", "--stretch", 2, *flags)
    assert wider["mean_size"] == pytest.approx(2 * own["mean_size"])


@pytest.mark.parametrize(
    "line",
    [
        "fit --set my-strip",
        "compare --sets my-strip,loess --reps 2",
        "map --set my-strip --map-size 2 --reps 2",
        "sweep --set my-strip --sweep stretch --reps 2",
        "diagnose misses --set my-strip --reps 2",
        "diagnose error --set my-strip --reps 2",
    ],
)
def test_each_command_takes_a_plugin(cli_json, file, line):
    assert cli_json(*line.split(), "--n", 20, "--plugin", file)


def test_parameters_become_settings_of_their_kind():
    def kinds(x, y, k: int = 3, h: float = 1, lit=False, how: Literal["p", "q"] = "p", rest=None):
        return y - k * h, y + k * h + 2 * lit + 4 * (how == "q")

    assert bandviz.register(ranges={"k": (1, 9)})(kinds) is kinds
    assert margin_of(bandviz.simulate(set="kinds", k="2", h=0.5, lit="true", how="q")) == 4
    assert "rest" not in SETTINGS
    for wrong in ({"k": 2.5}, {"k": 10}, {"how": "r"}):
        with pytest.raises(InputError, match="must be"):
            Scene(**wrong)


def test_set_takes_the_function_itself_and_keeps_namesakes_apart():
    def of_width(width):
        return lambda x, y, times=1.0: (y - times * width, y + times * width)

    one, two = of_width(1), of_width(2)
    assert margin_of(bandviz.simulate(set=one, times=3)) == 3
    assert margin_of(bandviz.fit(range(9), np.arange(9) % 4, set=two, times=3)) == 6
    rows = bandviz.SetComparison(Scene(sets=[one, two, "loess"], times=2, reps=2)).run().rows()
    assert [row["mean_size"] for row in rows[:2]] == pytest.approx([2, 4])
    assert rows[0]["set"] not in [method.name for method in bandviz.SetComparison(Scene()).sets]


def test_registering_again_replaces_the_function_and_its_settings():
    before = set(SETTINGS)
    bandviz.register(name="cell")(lambda x, y, old=1, kept=1: (y - old, y + old))
    assert bandviz.count_coverage(set="cell", reps=1).mean_size == pytest.approx(1)
    bandviz.register(name="cell")(lambda x, y, kept=2.5: (y - kept, y + kept))
    assert bandviz.count_coverage(set="cell", reps=1).mean_size == pytest.approx(2.5)
    assert set(SETTINGS) - before == {"kept"}


def test_a_taken_key_gets_the_plugins_name_before_it(cli_json):
    def clash(x, y, bandwidth=7.0, degree=1, step=1, alpha=1.0):
        width = bandwidth * degree * step * alpha
        return y - width, y + width

    with pytest.warns(UserWarning, match="set clash's as clash_(alpha|step)"):
        bandviz.register(clash)
    assert margin_of(bandviz.simulate(set="clash", alpha=0.5)) == 7
    assert margin_of(bandviz.simulate(set="clash", bandwidth=30, clash_alpha=2)) == 60
    flags = ("--set", "clash", "--degree", 2, "--clash-step", 3, "--reps", 1)
    assert cli_json("coverage", *flags)["mean_size"] == pytest.approx(42)
    assert Scene().bandwidth == 0.15


def test_a_parameter_does_not_take_a_commands_flag(cli_json, tmp_path):
    (path := tmp_path / "flags.py").write_text(STRIP.replace("stretch", "json"))
    assert cli_json("coverage", "--plugin", path, "--set", "my-strip", "--my-strip-json", 2)


def test_a_plugin_gets_copies_and_a_seeded_generator():
    def vandal(x, y, rng):
        x += 1
        y[:] = rng.normal()
        return y - 1, y + 1

    first, again, other = (bandviz.simulate(set=vandal, replicate=k) for k in (1, 1, 2))
    assert first.centre[0] == again.centre[0] != other.centre[0]
    np.testing.assert_array_equal(
        first.sample.y, bandviz.simulate(set="loess", replicate=1).sample.y
    )


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda x, y: 1 / 0, r"raised ZeroDivisionError at line \d+ of test_plugins.py"),
        (lambda x, y: sys.exit(3), "raised SystemExit"),
        (lambda x, y: None, "returned None"),
        (lambda x, y: y, "returned 500 items"),
        (lambda x, y: (y[1:], y), r"returned lower with shape \(499,\)"),
        (lambda x, y: (y, y[:, None]), r"returned upper with shape \(500, 1\)"),
        (lambda x, y: (y * np.nan, y), "returned lower = nan at x = 0.002"),
        (lambda x, y: (y + 1, y), "returned lower above upper"),
    ],
)
def test_a_fault_names_the_plugin_and_spares_the_sets_beside_it(function, words):
    bandviz.register(name="faulty")(function)
    with pytest.raises(InputError, match=f"The plug-in faulty {words}"):
        bandviz.simulate(set="faulty")
    faulty, sound = bandviz.SetComparison(Scene(sets="faulty,bonferroni", reps=2)).run().rows()
    assert re.search(words, faulty["unavailable"])
    assert sound["reps"] == 2


def test_a_plugin_that_fails_on_a_later_sample_costs_a_comparison_that_set_alone():
    spoilt = bandviz.simulate(set="bonferroni", replicate=70).sample.y[0]

    @bandviz.register
    def fickle(x, y):
        if y[0] == spoilt:
            raise ValueError("no convergence")
        return y - 4, y + 4

    scene = Scene(sets="sniekers,fickle,bonferroni", reps=100)
    first, lost, last = rows = bandviz.SetComparison(scene).run().rows()
    assert re.search(r"raised ValueError .* \(replicate 70\)", lost["unavailable"])
    assert lost["reps"] == 0
    without = bandviz.SetComparison(scene.replace(sets="sniekers,bonferroni"))
    assert [first, last] == without.run().rows()
    with ThreadPoolExecutor(2) as executor:
        assert bandviz.SetComparison(scene).run(executor=executor).rows() == rows
    # As on a page, where each step starts afresh from the saved progress.
    study = bandviz.SetComparison(scene)
    while study.done < study.total:
        study.advance(0)
        study = bandviz.SetComparison(scene).resume(study.saved())
    assert study.rows()[1] == lost
    assert [row["hits"] for row in study.rows()] == [row["hits"] for row in rows]


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (None, "Cannot read the plug-in"),
        ("def f(:", "raised SyntaxError"),
        ("\nimport no_such_module", "raised ModuleNotFoundError at line 2 of bad.py"),
        ("pass", "adds no set"),
        (STRIP.replace("my_strip", "loess"), "The name loess is bandviz's own"),
        (STRIP.replace("sigma,", "noise,"), "missing a required argument: 'noise'"),
        (STRIP, "both register my-strip"),
    ],
)
def test_a_bad_file_gets_one_line(cli, file, code, words):
    bad = file.with_name("bad.py")
    if code:
        bad.write_text(code)
    status, _, error = cli("coverage", "--plugin", file, "--plugin", bad)
    assert (status, error.count("\n")) == (2, 1)
    assert words in error


def test_a_link_cannot_bring_code(file):
    settings, complaints = read_query(f"plugin={file}&set={file}")
    assert (settings, len(complaints)) == ({}, 2)
    assert "my-strip" not in SETS


def test_a_setup_runs_in_a_process_that_never_saw_the_plugin(file):
    load_plugins([file])
    file.unlink()
    scenes = [Scene(set="my-strip", stretch=2, n=20), Scene(set=lambda x, y: (y - 3, y + 3))]
    setups = [scene.setup() for scene in scenes]
    assert pickle.loads(pickle.dumps(setups)) == pickle.loads(cloudpickle.dumps(setups)) == setups
    code = """import pickle, sys
for setup in pickle.load(sys.stdin.buffer): print(setup.method.build(setup.sample()).size)"""
    command, sent = [sys.executable, "-c", code], pickle.dumps(setups)
    sizes = subprocess.run(command, input=sent, cwd=ROOT, capture_output=True, check=True).stdout
    assert list(map(float, sizes.split())) == [s.method.build(s.sample()).size for s in setups]
