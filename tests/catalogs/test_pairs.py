import numpy as np
import pytest

import bandviz
from bandviz.catalogs.pairs import VERDICTS
from tests.support.export import filmed

PAIRS = {"catalog": "lipschitz-correlation", "claim": "higher", "x_from": 0.25, "x_to": 0.75}
WAVE = {"truth": "wave", "sigma": 0.1, "n": 100}


def verdicts_in(z):
    return [VERDICTS[code] for row in z for code in row]


@pytest.mark.parametrize("trend", ["any", "falling"])
def test_each_pair_is_the_band_that_fit_gives_on_a_users_data(trend):
    rng = np.random.default_rng(0)
    x = np.sort(np.append(rng.random(98), [0.25, 0.75]))
    y = np.cos(3 * x) + rng.normal(0, 0.3, 100)
    result = bandviz.catalog(x, y, entries=[0.7, 4, 60], trend=trend, **PAIRS)
    table = result.table()
    for row in table[::2].itertuples():
        assumed = {"lipschitz": row.lipschitz, "assume_correlation": row.assume_correlation}
        band = bandviz.fit(x, y, set="lipschitz", trend=trend, **assumed).region
        own = result.fit_at(row.lipschitz, row.assume_correlation).region
        np.testing.assert_array_equal(own.upper, band.upper)
        higher = np.interp(0.25, band.x, band.lower) > np.interp(0.75, band.x, band.upper)
        rejected = "rejects" in band.facts["Lower confidence bound on L"]
        opposed = "refuted" if band.refuted else "rejected" if rejected else None
        assert row.verdict == (opposed or ("supported" if higher else "unsupported"))
    assert {"supported", "unsupported", "refuted"} <= set(table.verdict)
    assert verdicts_in(result.figure().data[0].z) == table.verdict.tolist()


def test_dates_stay_off_the_maps_axes_and_the_columns_ignore_the_chosen_row():
    days, y = np.datetime64("2020-01-01") + np.arange(30), np.sin(np.arange(30) / 5)
    first, second = (
        bandviz.catalog(days, y, 0.1, catalog=PAIRS["catalog"], assume_correlation=rho)
        for rho in (0, 0.8)
    )
    assert [entry.value for entry in first] == [entry.value for entry in second]
    assert first[0].size < second[0].size
    assert first.figure().layout.xaxis.type == "log"
    assert "Choose a claim" in first.summary()


def test_the_answer_starts_no_run_of_support_among_values_that_the_data_reject():
    result = bandviz.catalog(**PAIRS | WAVE | {"n": 500}, correlation=0.5, assume_correlation=0.5)
    assert "up to L" in result.answer
    assert "from L" not in result.answer


def test_the_command_and_an_export_hold_the_librarys_verdicts(cli_json, tmp_path):
    settings = PAIRS | WAVE | {"entries": "0.3,2,30"}
    result = bandviz.catalog(**settings)
    verdicts = result.table().verdict.tolist()
    flags = [
        word for key, value in settings.items() for word in (f"--{key.replace('_', '-')}", value)
    ]
    printed = cli_json("catalog", *flags, "-o", tmp_path / "pairs.csv")
    assert [row["verdict"] for row in printed["rows"]] == verdicts
    assert f"{verdicts.count('supported')} support" in printed["summary"]
    assert (tmp_path / "pairs.csv").read_text() == result.csv(scene=True)
    traces = filmed(0, page="catalog", settings=settings)["traces"]
    (cells,) = [trace for trace in traces if trace["type"] == "heatmap"]
    assert verdicts_in(cells["z"]) == verdicts
