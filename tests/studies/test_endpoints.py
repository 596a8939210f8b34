import pytest

import bandviz
from bandviz.diagnostics import DIAGNOSTICS
from bandviz.plotting.charts import log_axis
from bandviz.plotting.look import Look
from bandviz.scene import Scene
from bandviz.sets.registry import SETS
from bandviz.studies import STUDIES
from bandviz.web.api import on_screen
from bandviz.web.app import create_app
from bandviz.web.uploads import hand_over


@pytest.fixture(scope="module")
def post():
    client = create_app().server.test_client()

    def send(name, scene, **fields):
        body = {"scene": scene, **fields}
        while (response := client.post(f"/api/{name}", json=body)).json.get("busy"):
            pass
        assert response.status_code == 200
        return response.json

    return send


@pytest.mark.parametrize("name", STUDIES)
def test_steps_reach_the_librarys_counts_and_a_repeated_step_counts_once(post, name):
    scene = {"study": name, "n": 64, "reps": 30, "map_size": 3, "sets": "sniekers,wavelet-ball"}
    data = post("compare", scene)["progress"]
    while data["done"] < data["total"]:
        post("compare-step", scene, progress=data)
        data = post("compare-step", scene, progress=data)["progress"]
    expected = STUDIES[name].of(Scene(**scene)).run()
    sentence = post("compare", scene, progress=data)["text"]["summary"]
    assert sentence == on_screen(expected.sentence())
    saved = post("save", scene, subject="compare", kind="csv", progress=data)
    header, *lines = saved["data"]["text"].splitlines()
    column = header.split(",").index("hits")
    assert [int(line.split(",")[column]) for line in lines] == [r["hits"] for r in expected.rows()]


@pytest.mark.parametrize("name", STUDIES)
def test_a_study_can_be_drawn_before_its_first_replicate(name):
    figures = STUDIES[name].of(Scene()).charts(Look())
    assert figures
    assert all("xaxis" in figure["layout"] for figure in figures)


def test_a_sweep_is_pictured_by_its_coverage_and_its_size(post):
    for key in ("n", "ell"):
        scene = {"study": "sweep", "sweep": key, "sweep_values": "20,40", "reps": 1}
        sweep = STUDIES["sweep"].of(Scene(**scene)).run()
        reply = post("compare", scene, progress={"saved": sweep.saved()})
        titles = [f["layout"]["yaxis"]["title"]["text"] for f in reply["figures"].values()]
        assert titles == ["coverage", "mean half-width"]
        assert reply["text"]["summary"] == on_screen(sweep.sentence())


def test_balls_and_bands_never_share_a_size_axis():
    study = STUDIES["sets"].of(Scene(n=64, reps=2, sets="sniekers,chi2-ball,posterior")).run()
    names = [
        {trace["text"][-1].strip() for trace in figure["data"] if "text" in trace}
        for figure in study.charts(Look())
    ]
    assert names == [{"Sniekers' band", "Credible band"}, {"χ² ball"}]


@pytest.mark.parametrize("name", SETS)
@pytest.mark.parametrize(
    "extreme", [{"n": 16, "truth": "f0", "sigma": 100}, {"n": 32, "truth": "f2", "sigma": 0.001}]
)
def test_every_set_is_drawn_or_explained_at_the_extremes(post, name, extreme):
    scene = {"set": name, "reps": 1, "sweep_values": "16,32", **extreme}
    for panel in DIAGNOSTICS:
        assert post("panel", scene | {"panel": panel})["text"]["panel-summary"]
    assert len(post("compare", scene | {"study": "sweep"})["figures"]) == 2
    assert list(post("compare-card", scene)["figures"]) == [f"plot-{name}"]


@pytest.mark.parametrize("tally", ["not base64!", "AAAA", "", 7, "AAAAAAAAAAA="])
def test_a_bad_tally_gets_a_message(post, tally):
    error = post("compare-step", {"sets": "sniekers"}, progress={"saved": tally})["error"]
    assert "progress must be" in error or "does not belong" in error


def test_a_hidden_truth_stays_hidden(post):
    for panel in ("error", "coefficients"):
        assert post("panel", {"panel": panel, "reveal": False})["figures"] == {}
    reply = post("panel", {"panel": "pivot", "set": "pivot-ball", "reveal": False})
    assert [trace["name"] for trace in reply["figures"]["panel-plot-0"]["data"]] == ["|Zⱼ|"]


@pytest.mark.parametrize(("low", "high"), [(0.95, 3), (0.3, 0.62), (1e-9, 40), (0.85, 115_000)])
def test_a_log_axis_has_a_few_ticks_inside_it(low, high):
    ticks = log_axis(Look(), "", low, high, ticks=4)["tickvals"]
    assert 2 <= len(ticks) <= 4
    assert low <= min(ticks) < max(ticks) <= high


def test_the_correlation_assumed_of_a_file_stays_out_of_a_simulated_study(post):
    scene = {"study": "sweep", "set": "bonferroni", "sweep_values": "16, 32", "reps": 2}
    source = hand_over(bandviz.example().observations)

    def code(**fields):
        assumed = scene | {"assume_correlation": 0.5}
        return post("save", assumed, subject="compare", kind="py", **fields)["data"]["text"]

    assert "assume_correlation" in code()
    assert "assume_correlation" not in code(source=source)
    assert "assume_correlation" in post("compare", scene, source=source)["inactive"]
