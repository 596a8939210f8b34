"""The habits of an analyst in a notebook: data frames, Matplotlib, and results that show."""

import pickle
import warnings
from importlib.metadata import version

import numpy as np
import pandas as pd
import pytest
from matplotlib.dates import date2num
from matplotlib.figure import Figure

import bandviz
from bandviz import Scene

DAYS = np.arange(80)
FRAME = pd.DataFrame(
    {
        "t": DAYS + 1.0,
        "day": np.datetime64("2024-01-01") + DAYS,
        "cost in $ or $": np.sin(DAYS / 12) + np.random.default_rng(0).normal(0, 0.2, 80),
        "se": 0.2,
        "arm": ["a", "b"] * 40,
    }
)
Y = "cost in $ or $"


def axes():
    return Figure().subplots()


@pytest.mark.parametrize(
    "call",
    [
        bandviz.fit,
        bandviz.catalog,
        lambda *data, **names: bandviz.compare(*data, sets="local,bonferroni", **names),
        lambda *data, **names: bandviz.probe(*data, probes="10 to 30", **names),
    ],
)
@pytest.mark.parametrize("table", [FRAME, FRAME.set_index("t"), FRAME.to_dict("list")])
def test_columns_by_name_give_what_the_columns_give(call, table):
    by_name = call(data=table, x="t", y=Y, error="se")
    assert by_name.csv() == call(FRAME["t"], FRAME[Y], FRAME["se"]).csv()
    assert (by_name.sample.axes.x, by_name.sample.axes.y) == ("t", Y)


def test_numbered_columns_and_another_librarys_frame_are_taken_by_name_too():
    class OtherFrame:
        columns = ("t", Y)

        def __getitem__(self, name):
            return FRAME[name].tolist()

    expected = bandviz.fit(FRAME["t"], FRAME[Y]).csv()
    assert bandviz.fit(data=FRAME[["t", Y]].set_axis([0, 1], axis=1), x=0, y=1).csv() == expected
    assert bandviz.fit(data=OtherFrame(), x="t", y=Y).csv() == expected


def test_groups_and_diagnostics_take_names_too():
    assert list(bandviz.fit(data=FRAME, x="t", y=Y, group="arm").groups) == ["a", "b"]
    slope = bandviz.SlopeCoverage(Scene(), data=FRAME, x="t", y=Y).table()
    assert slope.equals(bandviz.fit(FRAME["t"], FRAME[Y]).slope.table())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"data": FRAME, "x": "T", "y": Y}, "no column 'T'; try 't', 'day'"),
        ({"data": FRAME}, "name its columns"),
        ({"data": "file.csv", "x": "t", "y": Y}, "For a file, use bandviz.read"),
        ({"x": "t", "y": Y}, "given as data="),
    ],
)
def test_a_wrong_name_is_refused_with_the_cause(arguments, cause):
    with pytest.raises(bandviz.InputError, match=cause):
        bandviz.fit(**arguments)


@pytest.mark.parametrize(("x", "log_x"), [("t", False), ("t", True), ("day", False)])
def test_plot_draws_the_data_the_band_and_the_names_and_nothing_else(x, log_x):
    fit, ax = bandviz.fit(data=FRAME, x=x, y=Y, log_x=log_x), axes()
    assert fit.plot(ax, color="red") is ax
    (centre,), (points, band) = ax.lines, ax.collections
    places = date2num(FRAME[x]) if x == "day" else FRAME[x]
    assert np.array_equal(centre.get_ydata(), fit.centre)
    assert np.array_equal(points.get_offsets(), np.column_stack([places, FRAME[Y]]))
    assert set(band.get_paths()[0].vertices[:, 1]) == {*fit.lower, *fit.upper}
    assert (ax.get_xlabel(), ax.get_ylabel()) == (x, Y.replace("$", r"\$"))
    assert (ax.get_title(), ax.get_legend(), len(ax.texts)) == ("", None, 0)
    assert (centre.get_color(), ax.get_xscale()) == ("red", "log" if log_x else "linear")


def test_fits_on_one_pair_of_axes_differ_in_colour():
    ax = bandviz.fit(data=FRAME, x="t", y=Y, group="arm").plot(axes())
    assert [line.get_label() for line in ax.lines] == ["a", "b"]
    assert len({line.get_color() for line in ax.lines}) == 2


@pytest.mark.parametrize(
    "make",
    [
        lambda: bandviz.simulate(set="pivot-ball", n=32),
        lambda: bandviz.fit(data=FRAME, x="day", y=Y).slope,
        lambda: bandviz.fit(data=FRAME, x="day", y=Y).answers,
        lambda: bandviz.count_coverage(reps=20, n=32),
        lambda: bandviz.catalog(data=FRAME, x="day", y=Y),
        lambda: bandviz.catalog(data=FRAME, x="t", y=Y, catalog="peak-terms"),
        lambda: bandviz.catalog(truth="wave", n=32, catalog="lipschitz-correlation"),
        lambda: bandviz.probe(truth="f1", n=32, probes="0.1 to 0.5"),
        lambda: bandviz.compare(data=FRAME, x="t", y=Y, sets="local"),
        lambda: bandviz.CoverageMap(Scene(map_size=2, reps=2, n=32)).run(),
        lambda: bandviz.SetComparison(Scene(sets="local,tube", reps=2, n=32)).run(),
        lambda: bandviz.Sweep(Scene(sweep_values=[32, 64], reps=2)).run(),
        bandviz.study_spectrum,
    ],
)
def test_every_result_plots_and_shows_itself(make):
    result = make()
    with warnings.catch_warnings(action="error"):
        assert result.plot(axes()).has_data()
    shown = result._repr_mimebundle_()["application/vnd.plotly.v1+json"]
    assert shown["data"]
    assert shown["config"]["showSendToCloud"] is False


def test_showing_a_study_does_not_count_it():
    study = bandviz.Sweep(Scene())
    assert list(study._repr_mimebundle_()) == ["text/plain"]
    assert study.done == 0


@pytest.mark.parametrize(("x", "log_x"), [("t", False), ("t", True), ("day", False)])
def test_at_gives_the_band_at_any_x_within_the_data(x, log_x):
    fit = bandviz.fit(data=FRAME, x=x, y=Y, log_x=log_x)
    pd.testing.assert_frame_equal(fit.at(FRAME[x]), fit.table(), rtol=1e-12)
    first, second = FRAME[x][[40, 41]]
    middle, ends = fit.at(first + (second - first) / 2), fit.at([first, second])
    assert middle["centre"][0] == pytest.approx(ends["centre"].mean(), abs=0.01)
    assert middle["lower"][0] < middle["centre"][0] < middle["upper"][0]
    with pytest.raises(bandviz.InputError, match="within the band"):
        fit.at(FRAME[x][79] + (second - first))


def test_a_band_at_the_data_alone_has_no_edges_between_them():
    between = bandviz.fit(FRAME["t"], FRAME[Y], set="bonferroni").at([2, 2.5])
    assert between["lower"].isna().tolist() == [False, True]


def test_a_band_has_no_radius_and_a_ball_no_edges():
    band, ball = bandviz.simulate(n=32), bandviz.simulate(n=32, set="pivot-ball")
    assert [hasattr(band, "radius"), hasattr(ball, "lower"), hasattr(ball, "rises")] == [False] * 3
    with pytest.raises(bandviz.InputError, match="is a band"):
        _ = band.radius
    assert bandviz.__version__ == version("bandviz")


def test_a_saved_figure_takes_its_authors_words_or_none(cli, tmp_path):
    fit = bandviz.simulate(n=32)
    own = fit.figure(title="Figure <1>", xlabel="time", ylabel=None).layout
    texts = own.title.text, own.title.subtitle.text, own.xaxis.title.text, own.yaxis.title.text
    assert texts == ("Figure &lt;1&gt;", "", "time", "")
    assert fit.figure(title=None).layout.margin.t < 20 < own.margin.t
    cli("fit", "--n", 32, "--title", "", "--xlabel", "Fortnights", "-o", tmp_path / "band.html")
    page = (tmp_path / "band.html").read_text()
    assert ("Fortnights" in page, "guarantee: " in page) == (True, False)


@pytest.mark.parametrize(
    "make",
    [
        lambda: bandviz.simulate("f1", n=32),
        lambda: bandviz.simulate(lambda x: x, n=32, set="posterior", c="hierarchical", draws=2),
        lambda: bandviz.fit(data=FRAME, x="day", y=Y, group="arm").answers,
        lambda: bandviz.catalog(data=FRAME, x="t", y=Y, claim="not-constant"),
        lambda: bandviz.from_draws(DAYS, np.random.default_rng(0).normal(size=(200, 80))),
        lambda: bandviz.count_coverage("f1", reps=5, n=32),
        lambda: bandviz.fit(DAYS, FRAME[Y], set="credible-ball", prior="series", c="hierarchical"),
    ],
)
def test_a_result_survives_the_standard_pickle(make):
    result = make()
    shown = repr(result), result.csv(), result.figure().to_json()
    loaded = pickle.loads(pickle.dumps(result))
    assert (repr(loaded), loaded.csv(), loaded.figure().to_json()) == shown


@pytest.mark.parametrize(
    "call",
    [
        bandviz.catalog,
        lambda **names: bandviz.compare(sets="bonferroni", **names),
        lambda **names: bandviz.probe(probes="10 to 30", **names),
        lambda **names: bandviz.animate("level", [0.8, 0.9], set="bonferroni", **names),
    ],
)
def test_every_call_on_data_takes_errors_and_a_group(call):
    names = {"x": "t", "y": Y, "error": "se"}
    chosen = call(data=FRAME, group="arm", group_shown=2, **names)
    assert chosen.csv() == call(data=FRAME[FRAME["arm"] == "b"], **names).csv()


def test_at_gives_each_groups_band():
    both = bandviz.fit(data=FRAME, x="t", y=Y, group="arm")
    table = both.at([10, 20.5])
    assert table["group"].tolist() == ["a", "a", "b", "b"]
    assert np.array_equal(table.iloc[2:, 1:], both.groups["b"].at([10, 20.5]))


def test_a_control_at_zero_stays_on_a_logarithmic_plot():
    ax = bandviz.fit(DAYS, FRAME[Y], log_x=True).plot(axes())
    assert ax.get_xlim()[0] <= 0


@pytest.mark.parametrize("form", [pd.Timestamp, pd.Timestamp.date, np.datetime64])
def test_a_claims_places_may_be_dates_as_the_data_hold_them(form):
    claim = {"data": FRAME, "x": "day", "y": Y, "claim": "higher", "x_to": "2024-02-25"}
    answer = bandviz.catalog(x_from=form(FRAME["day"][19]), **claim).answer
    assert answer == bandviz.catalog(x_from="2024-01-20", **claim).answer


def test_the_methods_text_states_the_c_that_a_chosen_order_leaves():
    series = {"set": "posterior", "prior": "series", "prior_order": "likelihood"}
    fit = bandviz.fit(DAYS, FRAME[Y], **series)
    assert f"c={fit.c:.4g}," in fit.method_text


def test_a_comparisons_plot_labels_the_control_as_zero():
    ax = bandviz.compare(DAYS, FRAME[Y], log_x=True, sets="local").plot(axes())
    assert ax.get_xticklabels()[0].get_text() == "0"


def test_a_setting_gets_a_warning_only_if_nothing_drawn_shows_it():
    with warnings.catch_warnings(action="error"):
        assert bandviz.catalog(truth="wave", n=32, frame=3, speed=5).shown.index == 3
    with pytest.warns(bandviz.UnusedSettingWarning, match="draws"):
        bandviz.fit(data=FRAME, x="t", y=Y, group="arm", draws=3)
