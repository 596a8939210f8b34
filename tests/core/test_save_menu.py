"""What the Save menu writes is the library's result, and says where it came from."""

import base64
import csv
import io
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import pytest

import bandviz
from bandviz import Scene
from bandviz.scene.link import read_query
from bandviz.web.app import create_app

X = np.arange(40)
Y = np.sin(X / 6) + np.random.default_rng(0).normal(0, 0.2, 40)
NAME, GROUP = '=1+1 %{y} "), print(1)#', "@a,b"
ROWS = pd.DataFrame({"# of days": X, NAME: Y, "arm": np.where(X % 2, GROUP, "-c")})
FILE = ROWS.to_csv(index=False)
BALL = {"set": "pivot-ball", "n": 64, "truth": "peaks"}
SLOPES = {"truth": "wave", "n": 64, "entries": "2,8"}
PAIRS = SLOPES | {"catalog": "lipschitz-correlation"}
PINNED = {"n": 50, "pin": Scene(n=50, set="bonferroni").as_pin()}
SWEEP = {"sweep_values": "16,32", "reps": 3}

# A subject, the page's scene, and the call that a user would write for it.
SIMULATED = [
    ("set", {"n": 50, "lipschitz": 3}, lambda: bandviz.simulate(n=50)),
    ("set", PINNED, lambda: bandviz.simulate(**PINNED)),
    ("answers", {"n": 50}, lambda: bandviz.simulate(n=50).answers),
    (
        "probes",
        BALL | {"probes": "5 to 6, -1 to 0.5"},
        lambda: bandviz.probe(probes="-1 to 0.5", **BALL),
    ),
    ("probes", BALL | {"tool": "models"}, lambda: bandviz.probe(model="line", **BALL)),
    (
        "probes",
        BALL | {"tool": "peaks", "windows": "0 to 0.5", "probes": "0 to 1"},
        lambda: bandviz.probe(windows="0 to 0.5", **BALL),
    ),
    ("catalog", SLOPES | {"frame": 1}, lambda: bandviz.catalog(**SLOPES).fit_at(2)),
    ("compare", SWEEP | {"study": "sweep"}, lambda: bandviz.Sweep(Scene(**SWEEP))),
    ("panel", {"panel": "weights", "n": 32}, lambda: bandviz.SmootherWeights(Scene(n=32))),
    ("cmb", {"spectrum": "wmap9", "seed": 2}, lambda: bandviz.study_spectrum(seed=2)),
    (
        "panel",
        {"panel": "slope", "truth": "f1", "n": 32, "reps": 2},
        lambda: bandviz.SlopeCoverage(Scene(truth="f1", n=32, reps=2)),
    ),
    ("catalog-pairs", PAIRS, lambda: bandviz.catalog(**PAIRS)),
    ("cmb-spectrum", {}, lambda: bandviz.study_spectrum().fitted),
]


@pytest.fixture(scope="module")
def post():
    client = create_app().server.test_client()
    return lambda endpoint, /, **body: client.post(f"/api/{endpoint}", json=body).json


@pytest.fixture
def save(post, monkeypatch, tmp_path):
    monkeypatch.setenv("BANDVIZ_CACHE", str(tmp_path))

    def saved(subject, kind, scene, **more):
        if subject in ("compare", "panel") and "progress" not in more:
            progress = post(subject, scene=scene, **more)["progress"]
            while progress["done"] < progress["total"]:
                progress = post(f"{subject}-step", scene=scene, progress=progress, **more)[
                    "progress"
                ]
            more["progress"] = progress
        reply = post("save", subject=subject, kind=kind, scene=scene, **{"size": "slide"} | more)
        return reply.get("data") or reply

    return saved


def table(text):
    return pd.read_csv(io.StringIO(text))


def run(code):
    names = {}
    exec(code, names)
    return names["result"]


def assert_same(found, expected):
    pd.testing.assert_frame_equal(table(found), table(expected), rtol=1e-12)


@pytest.mark.parametrize(("subject", "scene", "call"), SIMULATED)
def test_the_numbers_are_the_librarys_and_the_code_and_the_link_give_them(
    save, subject, scene, call
):
    text = save(subject, "csv", scene)["text"]
    saved, expected = table(text), call().table()
    for name in expected.select_dtypes("number"):
        np.testing.assert_allclose(saved[name], expected[name], rtol=1e-12)
    assert list(saved) == [*expected, "scene"]
    assert len(set(map(len, csv.reader(io.StringIO(text))))) == 1
    assert_same(run(save(subject, "py", scene)["text"]).csv(scene=True), text)
    settings, complaints = read_query(urlsplit(saved["scene"][0]).query)
    assert not complaints
    assert_same(save(subject, "csv", settings)["text"], text)


@pytest.mark.parametrize(
    ("subject", "scene", "group"),
    [
        ("set", {"set": "posterior"}, {"group": "arm"}),
        ("probes", {"set": "baraud-ball", "probes": "-5 to 9"}, {"group": "arm"}),
        ("catalog", {"entries": "1,2", "n": 512, "truth": "f1"}, {}),
        ("compare", {"sets": "posterior,bonferroni"}, {"group": "arm"}),
        ("panel", {"panel": "misses", "set": "posterior", "reps": 2}, {}),
    ],
)
def test_a_users_text_stays_text(post, save, subject, scene, group):
    content = base64.b64encode(FILE.encode()).decode()
    read = post("read", file=content, reading={"x": 0, "y": 1} | group)["data"]
    source = {key: read["upload"][key] for key in ("key", "copy")}
    text = save(subject, "csv", scene, source=source)["text"]
    cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
    assert any(cell.startswith(f"'{NAME} against # of days") for cell in cells)
    assert len(set(map(len, csv.reader(io.StringIO(text))))) == 1
    for cell in cells:
        if cell.startswith(tuple("=+-@")):
            float(cell)
    code = save(subject, "py", scene, source=source, reading=read["reading"], text=FILE)["text"]
    assert_same(run(code).csv(scene=True), text)
    drawn = save(subject, "svg", scene, source=source)
    assert "%{y}" not in str(drawn["figures"][0]["layout"])
    assert drawn["name"].replace("-", "").replace(".", "").isalnum()
    injected = {"x=print(1),y": "b"}
    assert "error" in save(subject, "py", scene, source=source, reading=injected, name="a")


def test_a_partial_count_is_saved_as_it_stands_and_says_so(post, save):
    scene = {"study": "sweep", "sweep_values": "16,32", "reps": 100_000}
    progress = post("compare", scene=scene)["progress"]
    saved = table(save("compare", "csv", scene, progress=progress)["text"])
    assert saved["reps"].sum() == progress["done"] < progress["total"]
    note = f"partial count, {progress['done']:,} of 200,000"
    assert saved["note"][0] == note
    assert note in str(save("compare", "png", scene, progress=progress)["figures"])
    assert note in save("compare", "py", scene, progress=progress)["text"]


def test_a_catalogs_figure_names_its_entry_and_keeps_a_hidden_truth_hidden(save):
    drawn = save("catalog", "pdf", SLOPES | {"frame": 1}, size="paper", zoom=[0, 0.5, -1, 1])
    (layout,) = (figure["layout"] for figure in drawn["figures"])
    assert drawn["name"] == "bandviz-catalog-lipschitz-L-2-wave-n64-paper.pdf"
    assert "L = 2" in layout["title"]["text"]
    assert (layout["xaxis"]["range"], layout["showlegend"]) == ([0, 0.5], True)
    assert "wave" not in str(save("catalog", "gif", SLOPES | {"reveal": False}))


@pytest.mark.parametrize("question", ["baryon", "peaks", "boxcar", "models"])
def test_a_spectrums_table_holds_what_its_command_prints(question, cli_json, tmp_path):
    printed = cli_json("cmb", "--question", question, "-o", tmp_path / "a.csv")
    saved = table((tmp_path / "a.csv").read_text())
    if question == "baryon":
        inside = saved["baryon"][saved["status"] == "inside"]
        assert [inside.min(), inside.max()] == pytest.approx(printed["baryon"], rel=1e-12)
    elif question == "peaks":
        chosen = saved.loc[saved["terms"] == 12, ["low", "high"]]
        np.testing.assert_allclose(chosen, [peak["height_interval"] for peak in printed["peaks"]])
    elif question == "boxcar":
        np.testing.assert_allclose(saved["relative_height"], printed["boxcar"]["relative_height"])
    else:
        np.testing.assert_allclose(
            saved["distance"], [c["distance"] for c in printed["checks"].values()]
        )


SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">{}</svg>'


@pytest.mark.parametrize(
    ("kind", "image"),
    [
        ("pdf", SVG.format('<image href="other.png"/>')),
        ("pdf", SVG.format("<filter/>")),
        ("pdf", SVG.format("<g>" * 99 + "</g>" * 99)),
        ("pdf", "<!DOCTYPE svg []>" + SVG),
        ("pdf", "no figure"),
        ("gif", "no figure"),
        ("exe", SVG),
    ],
)
def test_only_a_drawn_figure_is_converted(post, kind, image):
    images = [base64.b64encode(image.encode()).decode()]
    assert "error" in post("convert", kind=kind, size="slide", images=images)


@pytest.mark.parametrize(
    ("subject", "kind", "more"),
    [
        ("none", "csv", {}),
        ("set", "gif", {}),
        ("set", "png", {"size": "poster"}),
        ("set", "png", {"zoom": [1]}),
        ("probes", "csv", {}),
    ],
)
def test_what_cannot_be_saved_gets_a_reason(save, subject, kind, more):
    assert save(subject, kind, BALL, **more)["error"]
