import json

import pytest

import bandviz
from bandviz.probes.tools import TOOLS
from bandviz.sets.registry import SETS
from bandviz.web.app import create_app
from bandviz.web.pages.probes.words import interval_text

ASKED = {"probes": "0 to 0.5, -9 to 0.3 minus 0.6 to 9", "windows": "0 to 0.5, 0.5 to 1"}


@pytest.fixture(scope="module")
def ask():
    client = create_app("/").server.test_client()

    def post(endpoint="probes", **scene):
        body = {"scene": {"set": "pivot-ball", "truth": "peaks"} | scene, "progress": {"total": 3}}
        return client.post(f"/api/{endpoint}", json=body).json

    return post


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize(
    "scene",
    [
        *({"set": ball.name, "n": 16} for ball in SETS.values() if ball.shape == "ball"),
        {"n": 10, "sigma": 0.001, "boxcar": 0.001, "degree": 20},
        {"n": 2000, "sigma": 100, "boxcar": 1, "terms": 1, "truth": "prior"},
    ],
    ids=str,
)
def test_every_question_is_answered_and_counted(ask, tool, scene):
    assert ask(tool=tool, **ASKED, **scene)["text"]["answer"]
    counted = ask("probe-coverage", tool=tool, **ASKED, **scene)["data"]
    assert len(counted["right"]) == len(counted["outcomes"]) > 0


@pytest.mark.parametrize("tool", TOOLS)
def test_a_ball_of_radius_zero_can_be_probed(ask, tool):
    empty = {"truth": "f0", "radius": "published", "level": 0.5}
    replicate = next(
        k for k in range(20) if "Radius 0 " in ask(replicate=k, **empty)["text"]["facts"]
    )
    assert ask(tool=tool, replicate=replicate, **empty, **ASKED)["text"]["answer"]


@pytest.mark.parametrize(
    ("scene", "words"),
    [
        ({"probes": "0 to 1, 0.0001 to 0.0002"}, "lies outside the data"),
        ({"probes": "0 to 1, 0.5001 to 0.5002"}, "holds no design point"),
        ({"probes": "0 to 1 minus -1 to 2"}, "same points"),
        ({"probes": "0.2 to 0.4 minus 0.45 to 0.55"}, "the first is higher"),
        ({"probes": "0 to 0.1 minus 0.9 to 1"}, "they may be equal"),
        ({"tool": "peaks", "windows": "2 to 3"}, "lies outside the data"),
        ({"tool": "peaks", "windows": "0.5 to 0.502"}, "three design points"),
        ({"tool": "peaks", "windows": "0 to 1", "truth": "f0"}, "which reaches the window"),
        ({"tool": "peaks", "windows": "0 to 1", "terms": 2}, "No curve in the ball"),
        ({"tool": "peaks", "windows": "0 to 1", "terms": 400}, "J up to 128"),
        ({"tool": "models", "model": "monotone"}, "Rejected: the ball holds no monotone"),
        ({"tool": "models", "model": "bump", "truth": "f1"}, "does not confirm"),
    ],
)
def test_the_answer_in_words(ask, scene, words):
    assert words in ask(**scene)["text"]["answer"]


@pytest.mark.parametrize(
    ("endpoint", "tool"), [("explore", "block"), *(("probes", tool) for tool in TOOLS)]
)
def test_a_hidden_truth_stays_hidden(ask, endpoint, tool):
    def mentions(reveal):
        reply = ask(endpoint, tool=tool, reveal=reveal, **ASKED)
        return "truth" in json.dumps([reply[part] for part in ("figures", "text", "props")]).lower()

    assert (mentions(True), mentions(False)) == (True, False)


def test_a_band_is_refused(ask):
    assert "Probes need a ball" in ask(set="sniekers")["error"]


@pytest.mark.parametrize(
    ("ends", "text"),
    [
        ((-0.00001, 1.2345), "0.00 to 1.23"),
        ((1e6 + 0.1, 1e6 + 0.35), "1000000.100 to 1000000.350"),
        ((-12345, 67890), "−12300 to 67900"),
        ((1e-9, 3.456e-9), "1.00e−09 to 3.46e−09"),
    ],
)
def test_intervals_keep_three_digits_of_their_width(ends, text):
    assert interval_text(*ends) == text


def test_the_labels_of_close_probes_take_separate_rows():
    figure = bandviz.probe(truth="f1", probes="20% to 40%, 21% to 50%, 70% to 80%").figure()
    assert [label.yshift for label in figure.layout.annotations] == [0, 17, 0]
