import json

import numpy as np
import pytest

import bandviz
from bandviz import InputError, Scene
from bandviz.cli.main import main
from bandviz.plotting.look import Look
from bandviz.studies import STUDIES
from bandviz.studies.on_data import ComparisonResult
from bandviz.web.api import Progress, Request, call
from bandviz.web.page import all_pages


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    rng = np.random.default_rng(1)
    x = np.sort(rng.uniform(0, 6, 60))
    table = np.c_[x, np.sin(x) + 0.1 * rng.standard_normal(60)]
    path = tmp_path_factory.mktemp("own") / "data.csv"
    np.savetxt(path, table, delimiter=",", header="x,y", comments="")
    return path


def test_each_row_is_what_fit_gives_or_its_refusal(path, capsys):
    assert main(["compare", str(path), "--json"]) == 0
    rows, data = json.loads(capsys.readouterr().out)["rows"], bandviz.read(path)
    assert all(any(row[state] for row in rows) for state in ("size", "refuted", "withheld"))
    for row in rows:
        assert not {"coverage", "hits"} & row.keys()
        if row["withheld"]:
            with pytest.raises(InputError) as refusal:
                bandviz.fit(data, set=row["set"])
            assert str(refusal.value) == row["withheld"]
            continue
        fit = bandviz.fit(data, set=row["set"])
        assert (row["claim"], row["refuted"]) == (fit.claim.text, fit.refuted)
        assert row["size"] == (fit.region.size if 0 < fit.region.size < np.inf else None)


def test_the_figure_has_a_picture_of_each_set_that_is_not_withheld(path):
    result = bandviz.compare(bandviz.read(path), sets="local,sniekers,posterior")
    bands = [trace for trace in result._draw(Look())["data"] if "fill" in trace]
    assert [trace["xaxis"] for trace in bands] == ["x", "x2"]
    for trace, fit in zip(bands, result.fits.values(), strict=True):
        assert trace["y"].max() == fit.band.upper.max()
    assert result.table()["set"].tolist() == ["local", "sniekers", "posterior"]
    assert result.figure().layout.xaxis2.matches == "x"


def test_the_command_keeps_its_data_and_refuses_a_simulations_flags(path, capsys):
    assert main(["compare", str(path), "-o", str(path)]) == 2
    assert "overwrite the data" in capsys.readouterr().err
    assert main(["compare", str(path), "--n", "40"]) == 2
    assert "describes a simulation" in capsys.readouterr().err


def test_another_worker_carries_on_from_the_tally(path):
    scene, data = Scene(sets="local,monotone,sniekers,posterior"), bandviz.read(path).observations
    work = ComparisonResult.of(scene, data)
    while work.done < work.total:
        work = ComparisonResult.of(scene, data).resume(work.saved())
        work.advance(0)
    assert work.rows() == ComparisonResult.of(scene, data).run().rows()


@pytest.mark.parametrize("study", ["map", "sweep", "tables"])
def test_the_other_studies_say_that_they_simulate(path, study):
    all_pages()
    scene = Scene(study=study, reps=1, n=20, map_size=2, sweep_values="20,30")
    saved = STUDIES[study].of(scene).saved()
    body = {"progress": Progress(saved=saved)}
    for data in (bandviz.read(path).observations, None):
        said = call("compare", Request(scene, body=body, own_data=data)).text["compare-note"]
        assert ("is a simulation" in said) == bool(data)
