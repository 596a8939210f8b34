"""The public library, and the commands that wrap it."""

import gzip
import io
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import bandviz
from bandviz.cli.main import main
from bandviz.errors import InputError
from bandviz.fitting.fit import Fit
from bandviz.model.observations import Observations
from bandviz.scene import Scene
from tests.support.live import ROOT, chromium_path

RNG = np.random.default_rng(0)
X = RNG.random(80)
Y = np.sin(6 * X) + 0.2 * RNG.standard_normal(80)
HOSTILE = "=1+1 <a href='x'>$b$</a></script>\"), print(1)#"


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "my data.csv"
    pd.DataFrame({"time": X, HOSTILE: Y, "se": 0.2}).to_csv(path, index=False)
    return path


def read_csv(source):
    return np.genfromtxt(source, delimiter=",", names=True, dtype=None, ndmin=1)


def test_import_is_light_and_the_library_needs_no_dash():
    script = (
        "import sys, bandviz; assert 'numpy' not in sys.modules;"
        "bandviz.fit(bandviz.example()).figure(); [getattr(bandviz, n) for n in dir(bandviz)];"
        "assert not {'dash', 'flask', 'scipy.optimize', 'scipy.interpolate'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, cwd=ROOT)


def test_pandas_columns_give_names_dates_and_missing_rows():
    days = pd.date_range("2020-03-01", periods=80, tz="UTC")
    frame = pd.DataFrame({"day": days, "level": pd.array([None, *Y[1:]], dtype="Float64")})
    fit = bandviz.fit(frame["day"], frame["level"])
    assert (fit.rows_used, fit.rows_dropped) == (79, 1)
    np.testing.assert_allclose(fit.upper, bandviz.fit(np.arange(79), Y[1:]).upper)
    assert fit.table()["x"][0] == pd.Timestamp("2020-03-02")
    assert fit.csv().splitlines()[1].startswith("2020-03-02,")
    layout, points = fit.figure().layout, fit.figure().data[0]
    assert (layout.xaxis.type, layout.yaxis.title.text, points.x[0]) == (
        "date",
        "level",
        "2020-03-02",
    )


class Masked(np.ndarray):
    """As astropy's: an array with a `mask`, and no NumPy masked array."""

    mask = Y > 1


def test_any_array_with_a_mask_loses_its_masked_rows():
    assert bandviz.fit(X, Y.view(Masked)).rows_dropped == (Y > 1).sum() > 0
    labels = np.resize(["a", "b"], len(X)).view(Masked)
    fits = bandviz.fit(X, Y, group=labels)
    assert sum(fit.rows_used for fit in fits.groups.values()) == (Y <= 1).sum()


def test_masked_values_are_missing_and_unaligned_columns_are_refused():
    assert bandviz.fit(X, np.ma.masked_greater(Y, 1)).rows_dropped == (Y > 1).sum() > 0
    with pytest.raises(InputError, match="row labels"):
        bandviz.fit(pd.Series(X).sort_values(), pd.Series(Y))


def test_a_figure_shows_every_tied_row():
    assert len(bandviz.fit(np.arange(10) // 2, Y[:10]).figure().data[0].x) == 10


def test_the_command_gives_the_librarys_numbers(cli_json, file, tmp_path):
    record = cli_json("fit", file, "--error", "SE", "--level", 0.9, "-o", tmp_path / "band.csv")
    fit, table = bandviz.fit(X, Y, 0.2, level=0.9), read_csv(tmp_path / "band.csv")
    for name in ("x", "centre", "lower", "upper"):
        assert record[name] == table[name].tolist() == getattr(fit, name).tolist()
    assert (record["c"], record["rows_used"], record["rows_dropped"]) == (fit.c, 80, 0)
    assert record["data"]["y"] == Y[np.argsort(X)].tolist()
    assert cli_json("fit", file, "--sigma", 0.2, "--level", 0.9)["upper"] == record["upper"]


def test_the_command_reads_standard_input_and_lists_dropped_rows(cli, file, monkeypatch):
    content = gzip.compress(file.read_bytes() + b"2,NA,1\n")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    status, out, err = cli("fit", "-")
    assert (status, "80 rows used" in out, "Dropped line 82" in err) == (0, True, True)


def test_a_ball_and_a_refuted_band_have_no_edges(cli_json, file):
    assert {"radius", "lower"} & set(cli_json("fit", file, "--set", "pivot-ball")) == {"radius"}
    record = cli_json("fit", file, "--set", "monotone")
    assert record["refuted"]
    assert set(record["lower"]) == {None}


def test_coverage_on_a_file_is_labelled_as_a_simulation(cli, file):
    assert "simulates from the fitted curve" in cli("coverage", file, "--reps", 5)[1]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--set", "sniekers"], "needs an equally spaced design"),
        (["--n", 50], "describes a simulation"),
        (["--noise", "known"], "noise is known if"),
        (["-o", "band.jpg"], "must end in"),
        (["-o", "my data.csv"], "overwrite the data"),
        (["--decimal", "dot"], "point, comma"),
    ],
)
def test_the_command_refuses_in_one_line(cli, file, monkeypatch, flags, message):
    monkeypatch.chdir(file.parent)
    before = file.read_bytes()
    status, out, err = cli("fit", file, *flags)
    assert (status, out, err.count("\n"), file.read_bytes()) == (2, "", 1, before)
    assert message in err


def test_column_names_stay_text_in_the_page_and_the_csv(file, tmp_path):
    fit = bandviz.fit(bandviz.read(file))
    assert not set("<>$") & set(fit.figure().layout.yaxis.title.text)
    assert "=" not in fit.csv()
    fit.save(tmp_path / "band.html")
    page = (tmp_path / "band.html").read_text(encoding="utf-8")
    assert "</a></script>" not in page
    assert '"showSendToCloud": false' in page
    assert "<script src" not in page


@pytest.mark.skipif(not chromium_path(), reason="images need Chrome or Chromium on PATH")
def test_a_simulation_is_saved_as_an_image(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("BROWSER_PATH", os.environ.get("BROWSER_PATH") or chromium_path())
    assert cli("fit", "--n", 50, "-o", tmp_path / "band.svg")[0] == 0
    assert ">posterior mean<" in (tmp_path / "band.svg").read_text(encoding="utf-8")
    flags = ["--n", 32, "--entries", "2,8", "--reps", 1, "--figure-size", "paper"]
    assert cli("catalog", *flags, "-o", tmp_path / "slopes.gif")[0] == 0
    with Image.open(tmp_path / "slopes.gif") as animation:
        assert (animation.n_frames, animation.size) == (2, (720, 480))


@pytest.mark.parametrize("source", ["file", "pasted", "simulation"])
def test_copied_code_gives_the_same_numbers(source, file, capsys):
    scene = Scene(set="posterior", level=0.8, n=60, seed=3, scatter="constant", pace="slow")
    given = {"file": str(file), "pasted": file.read_bytes(), "simulation": None}[source]
    names = {}
    data = Observations.of(X, Y) if given else None
    exec(
        Fit.of(scene, scene.setup(data)).origin().python(given, {"x": "time", "y": HOSTILE}), names
    )
    if given:
        expected = bandviz.fit(X, Y, set="posterior", level=0.8, scatter="constant")
    else:
        expected = bandviz.simulate(set="posterior", level=0.8, n=60, seed=3)
    assert names["table"]["upper"].tolist() == expected.upper.tolist()
    assert expected.claim.text in capsys.readouterr().out


def test_coverage_of_ones_own_function_is_that_of_the_same_built_in(cli_json):
    settings = {"set": "pointwise", "n": 40, "level": 0.99, "start": "pinned"}
    counted = bandviz.count_coverage(lambda x: 8 * (x - 0.5) ** 2, 60, **settings)
    flags = [part for key, value in settings.items() for part in (f"--{key}", value)]
    assert (
        0
        < counted.hits
        == cli_json("coverage", "--truth", "parabola", "--reps", 60, *flags)["hits"]
    )
    missed = bandviz.simulate("parabola", replicate=counted.misses[0], **settings)
    assert not missed.band.covers(missed.sample)
    assert read_csv(io.StringIO(counted.csv()))["covered"].sum() == counted.hits
    assert counted.figure().layout.xaxis.type == "log"
    with pytest.raises(InputError, match="finite"):
        bandviz.count_coverage(lambda x: np.where(x > 0, 1, np.inf), 1)


def test_a_catalog_holds_the_fits_of_its_entries():
    catalog = bandviz.catalog(X, Y, entries=[0.01, 8, 20])
    assert catalog.table()["status"].tolist() == ["stands", "stands", "refuted"]
    alone = bandviz.fit(X, Y, set="lipschitz", lipschitz=8)
    np.testing.assert_array_equal(catalog.fit_at(8).upper, alone.upper)
    assert len(catalog.figure().layout.sliders[0].steps) == len(catalog) == 3
    assert "L = 8" in str(bandviz.catalog(truth=np.sin, n=50, entries="8"))


@pytest.mark.parametrize(
    "question",
    [{"windows": "0% to 50%"}, {"boxcar": 0.2}, {"model": "line"}, {"probes": "0% to 9%"}],
)
def test_each_probe_has_a_table_and_a_figure(question):
    days = np.datetime64("2020-01-01") + (1000 * X).astype(int)
    for result in (bandviz.probe(days, Y, **question), bandviz.probe(truth=np.sin, **question)):
        saved = read_csv(io.StringIO(result.csv()))
        assert (len(saved), len(saved.dtype)) == result.table().shape
        assert "centre" in [trace.name for trace in result.figure().data]


def test_probes_speak_in_the_users_units():
    result = bandviz.probe(100 * X, Y, probes="15 to 35 minus 70 to 90")
    inside = [
        np.sin(6 * X[(low <= X) & (high >= X)]).mean() for low, high in ((0.15, 0.35), (0.7, 0.9))
    ]
    assert 0 < result.answers[0].low < inside[0] - inside[1] < result.answers[0].high
    assert bandviz.probe(X, Y, model="line").answers["line"].rejected
    with pytest.raises(InputError, match="outside the data"):
        bandviz.probe(X, Y, probes="5 to 6")


def test_a_function_of_one_number_is_a_truth():
    def step(x):
        return 1 if x > 0.5 else 0

    expected = bandviz.simulate(lambda x: 1.0 * (x > 0.5), n=50).centre
    np.testing.assert_array_equal(bandviz.simulate(step, n=50).centre, expected)
    scene = bandviz.Scene(reps=20)
    hits = bandviz.count_coverage(step, reps=20, set="posterior", n=50).hits
    for study in (
        bandviz.SetComparison(scene.replace(sets="posterior", n=50), step),
        bandviz.Sweep(scene.replace(set="posterior", sweep_values="50"), step),
    ):
        assert study.run().rows()[0]["hits"] == hits


def test_iso_texts_are_dates_and_sigma_has_the_units_of_y():
    days, y = np.datetime64("2020-01-01") + np.arange(20), 1e4 * np.sin(np.arange(20))
    expected = bandviz.fit(days, y, error=5000).csv()
    assert bandviz.fit(days.astype(str), y, sigma=5000).csv() == expected


def test_an_output_may_not_be_the_file_on_standard_input(tmp_path, monkeypatch, capsys):
    path, text = tmp_path / "data.csv", "".join(f"{i},{i % 3}\n" for i in range(9))
    path.write_text(text)
    with path.open() as stream:
        monkeypatch.setattr("sys.stdin", stream)
        assert main(["fit", "-", "-o", str(path)]) == 2
    assert "overwrite" in capsys.readouterr().err
    assert path.read_text() == text
