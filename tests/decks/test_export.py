import json
import re
from pathlib import Path

import numpy as np
import pytest

from bandviz.catalogs import plan_catalog
from bandviz.catalogs.claims import answer_text
from bandviz.decks.files import lessons, read_deck
from bandviz.decks.model import Step
from bandviz.errors import InputError
from bandviz.reading.snapshot import read_snapshot
from bandviz.scene import Scene
from bandviz.web.export.frames import ExportFrames, slider_values
from bandviz.web.export.packing import pack_frame, unpacked
from bandviz.web.page import all_pages
from tests.support.export import filmed
from tests.support.scenes import coverage_of, experiment_of, method_of, outcomes_of, probe_outcomes

FIXTURE = Path(__file__).parent / "format-1" / "deck.yaml"


def names(frame, picture):
    return {frame["traces"][index].get("name") for index in frame[picture]["figures"][0]["data"]}


def test_a_frame_holds_the_real_sample_and_the_real_run():
    frame, scene = filmed(0, settings={"alpha": 0.5, "seed": 3}), Scene(alpha=0.5, seed=3)
    hits = outcomes_of(scene, range(len(frame["outcomes"]))).hits
    assert [digit == "1" for digit in frame["outcomes"]] == hits.tolist()
    y = next(trace["y"] for trace in frame["traces"] if trace["name"] == "data")
    exact = experiment_of(scene).sample().y
    shown = np.cumsum(y["rises"]) * y["step"]
    np.testing.assert_allclose(shown, exact, atol=np.ptp(exact) / 10_000, rtol=0)
    assert "truth" in names(frame, "shown") - names(frame, "hidden")


def test_sliders_and_the_sample_move_in_every_combination():
    step = {"slider": "n", "values": [50], "also": {"alpha": [0.5]}, "settings": {"n": 20}}
    changes = ExportFrames(Step(title="A", **step), None).changes
    assert changes == [{}, {"alpha": 0.5}, {"n": 50, "alpha": 0.5}, {"n": 50}]
    for index in range(4):
        samples = filmed(index, reps=1, **step)["samples"]
        assert [sample["replicate"] for sample in samples] == [0, 1, 2, 3]


def test_one_file_refuses_what_only_a_site_has_room_for():
    step = Step(title="A", slider="seed", values=list(range(7)), also={"level": [0.8, 0.9]})
    with pytest.raises(InputError, match=r"21 combinations.*bandviz site"):
        ExportFrames(step, None).frame(0)


def test_a_replay_counts_the_probes_too():
    scene = Scene(**all_pages()["probes"].defaults, n=64, level=0.5)
    right = filmed(0, page="probes", settings=scene.given())["right"]
    _, exact = probe_outcomes(scene, experiment_of(scene), range(len(right)))
    assert right
    assert [digit == "1" for digit in right] == exact.tolist()


def test_own_data_get_no_slider_of_the_simulation():
    deck = read_deck(FIXTURE.read_bytes())
    step = Step(title="A", data="trial", slider="alpha", values=[0.5], also={"level": [0.8]})
    assert list(ExportFrames(step, read_snapshot(deck.data["trial"])).tracks) == ["level"]


def test_the_estimate_of_c_is_shown_where_there_is_one():
    scene = Scene(n=50)
    estimate = method_of(scene).build(experiment_of(scene).sample()).c
    assert f"ĉ\xa0=\xa0{estimate:.3g}" in filmed(0, settings={"n": 50})["shown"]["facts"]
    assert "ĉ" not in filmed(0, settings={"n": 50, "c": 2})["shown"]["facts"]


LESSON_STEPS = {
    f"{name}-{number}": step
    for name, lesson in lessons().items()
    for number, step in enumerate(lesson.scenes, 1)
    if step.page != "text"
}


@pytest.mark.parametrize("name", LESSON_STEPS)
def test_a_lessons_instruction_can_be_followed_in_its_export(name, monkeypatch):
    monkeypatch.setattr(ExportFrames, "_sample_count", lambda *_: 1)
    step = LESSON_STEPS[name]
    frame = filmed(0, reps=1, **step.model_dump(exclude={"title"}) | few_reps(step))
    words = " ".join(step.text.split())
    labels = {t["key"]: t["labels"] for t in frame["tracks"]}
    # The truth has a button. Where c is estimated, its control is there to show the estimate.
    offered = {*labels, "reveal", *(["c"] if "ĉ" in frame["shown"]["facts"] else [])}
    assert set(step.controls) <= offered
    assert all(len(values) > 1 for values in labels.values())
    assert numbers_in(words) <= numbers_in(str([labels, step.settings])), "a value out of reach"
    needs = {
        "count": frame["outcomes"] or len(frame["shown"]["figures"]) > 1,
        "all probes": frame["right"],
        "second chart": frame["shown"]["figures"][1:],
        r"\hat c": "ĉ" in frame["shown"]["facts"],
        "across the plot": False,
    }
    assert [phrase for phrase, met in needs.items() if phrase in words and not met] == []


def few_reps(step):
    return {"settings": step.settings | {"reps": 10}}


def numbers_in(text):
    """All but percentages, which are read and not set."""
    return set(re.findall(r"\d++(?:[.,]\d++)*+(?!%)", text.replace("{,}", ",")))


def test_a_study_is_run_to_its_end():
    settings = {"sets": "sniekers", "reps": 3000, "n": 500, "alpha": 0.5}
    traces = filmed(0, page="compare", settings=settings)["traces"]
    rate = coverage_of(Scene(alpha=0.5), 3000).rate
    assert any(trace["x"] == pytest.approx([rate], abs=1e-12) for trace in traces)


def test_a_slider_value_that_cannot_be_shown_says_why():
    frame = filmed(1, settings={"set": "wavelet-ball", "n": 64}, slider="n", values=[100])
    assert "power of two" in frame["refusal"]


def test_slider_values_include_the_scenes_own_and_suit_its_set():
    assert slider_values("c", Scene(), [3.0, 0.1]) == ["likelihood", 0.1, 3.0]
    assert slider_values("n", Scene(set="wavelet-ball", n=64), [])[:4] == [16, 32, 64, 128]
    assert {0.1, 0.37, 2.0} < set(slider_values("alpha", Scene(alpha=0.37), []))


def test_a_deck_with_data_is_written_only_with_consent(cli, tmp_path):
    status, _, err = cli("export", FIXTURE, "-o", tmp_path / "talk.html")
    assert (status, list(tmp_path.iterdir())) == (2, [])
    assert "holds your data (trial)" in err
    assert cli("export", FIXTURE, "-o", tmp_path / "talk.html", "--with-data")[0] == 0
    text = (tmp_path / "talk.html").read_text(encoding="utf-8")
    scenes = json.loads(re.search(r'id="talk-frames">(.*?)</script>', text).group(1))
    tracks = [{t["key"]: t["labels"] for t in unpacked(frames[0])["tracks"]} for frames in scenes]
    assert tracks[0]["alpha"] == ["0.3", "0.6", "1"]
    assert len(tracks[1]["frame"]) == 3
    assert tracks[2] == {"level": ["0.8", "0.95"]}


@pytest.mark.parametrize(
    ("deck", "output", "cause"),
    [
        ("nothing", "a.html", "neither a file nor a lesson (pointwise, credible"),
        ("pointwise", "talk.yaml", "must end in .html"),
        ("pointwise", "missing/a.html", "no folder"),
    ],
)
def test_export_refuses_before_any_work(cli, tmp_path, deck, output, cause):
    status, _, err = cli("export", deck, "-o", tmp_path / output)
    assert status == 2
    assert cause in err


def test_a_heavy_frame_is_coarsened_to_fit_and_stays_within_a_pixel():
    x, y = np.linspace(0, 1, 5000), np.random.default_rng(0).uniform(-1, 1, 5000)
    y[7] = np.nan
    figure = {"data": [{"x": x, "y": y}], "layout": {"yaxis": {"range": [-1, 1]}}}
    content = {"samples": [{"shown": {"figures": [figure]}}]}
    most = int(0.85 * len(pack_frame(content, 10**6)))
    frame = pack_frame(content, most)
    assert len(frame) <= most
    kept = unpacked(frame)["traces"][0]["y"]
    assert kept["rises"].pop(7) is None
    np.testing.assert_allclose(np.cumsum(kept["rises"]) * kept["step"], np.delete(y, 7), atol=2e-3)


def test_a_catalogs_frame_holds_the_answer_to_its_claim():
    scene = Scene(**all_pages()["catalog"].defaults, claim="not-constant")
    answer = answer_text(plan_catalog(scene))
    assert answer
    assert (
        filmed(0, page="catalog", settings={"claim": "not-constant"})["catalog"]["answer"] == answer
    )


def test_an_export_moves_a_formula_and_gives_each_truth_its_own_start():
    step = {"settings": {"formula": "a + x", "set": "posterior"}}
    frames = ExportFrames(Step(title="A", slider="a", values=[5], **step), None)
    frame = filmed(frames.changes.index({"a": 5}), slider="a", values=[5], **step)
    y = next(trace["y"] for trace in frame["traces"] if trace["name"] == "data")
    exact = experiment_of(Scene(formula="5 + x", set="posterior")).sample().y
    np.testing.assert_allclose(np.cumsum(y["rises"]) * y["step"], exact, atol=0.01)
    frames = ExportFrames(Step(title="A", slider="truth", values=["f1"], **step), None)
    assert [scene.start for scene in (frames.base, frames.scene_of(frames.changes[-1]))] == [
        "free",
        "pinned",
    ]


def test_every_frame_of_a_simulated_study_ignores_the_scenes_data():
    step = Step(title="A", page="compare", settings={"study": "map"}, slider="seed", values=[1])
    rows = read_snapshot("x,y\n" + "".join(f"{x},{x * x % 7}\n" for x in range(20)))
    frames = ExportFrames(step, rows)
    scenes = map(frames.scene_of, frames.changes)
    assert [(scene.start, scene.assume_correlation) for scene in scenes] == [("pinned", 0.0)] * 2


def test_a_scene_that_cannot_be_shown_is_named_once(cli, tmp_path):
    scene = "{title: Odd, settings: {set: wavelet-ball, n: 100}}"
    (deck := tmp_path / "odd.yaml").write_text(f"format: 1\ntitle: T\nscenes: [{scene}]\n")
    status, _, error = cli("export", deck, "-o", tmp_path / "odd.html")
    assert (status, error.count("'Odd'"), "power of two" in error) == (2, 1, True)
