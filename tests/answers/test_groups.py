"""A band for each group, and the band for the difference of two."""

import csv
import io

import numpy as np
import pytest

import bandviz
from bandviz.reading.snapshot import read_snapshot, snapshot_reading, write_snapshot
from bandviz.web import uploads
from tests.support.answers import difference_outcomes

RNG = np.random.default_rng(0)
X = np.append(np.linspace(1, 8, 40), RNG.uniform(3, 10, 50))
SECOND = np.arange(90) >= 40
Y = np.sin(X) + 3 * SECOND * (X > 5) + 0.2 * RNG.standard_normal(90)


def text(first="a", second="b", more=()):
    file = io.StringIO()
    rows = zip(X, Y, np.where(SECOND, second, first), strict=True)
    csv.writer(file).writerows([("t", "v", "arm"), *rows, *more])
    return file.getvalue().encode()


def test_each_group_has_the_band_of_its_own_rows(cli_json, tmp_path):
    (tmp_path / "d.csv").write_bytes(text(more=[(1, 2, "tiny"), (2, 2, "")]))
    found = cli_json("fit", tmp_path / "d.csv", "--group", "arm")
    for name, rows in (("a", ~SECOND), ("b", SECOND)):
        assert found["groups"][name]["lower"] == bandviz.fit(X[rows], Y[rows]).lower.tolist()
    assert "at least 5 distinct" in found["left_out"]["tiny"]
    assert "'tiny' is left out" in found["answer"]
    assert found["dropped"] == [{"reason": "'arm' is missing", "lines": [93]}]
    difference = found["difference"]
    assert (difference["x"][0], difference["x"][-1]) == (X[SECOND].min(), 8)
    ((start, end),) = difference["above"]
    assert (5 < start < 6, end, difference["below"]) == (True, 8, [])


def test_the_order_of_the_rows_changes_nothing():
    labels = np.where(SECOND, "dose 10", "dose 2")
    forwards = bandviz.fit(X, Y, group=labels, log_x=True)
    assert forwards.difference.name == "dose 10 minus dose 2"
    assert set(forwards.difference.x) <= set(X)
    assert forwards.csv() == bandviz.fit(X[::-1], Y[::-1], group=labels[::-1], log_x=True).csv()


def test_pooling_is_said_even_where_the_second_group_starts_late():
    rows = "".join(f"{i % 50},{i % 7},{'ab'[i > 1500]}\n" for i in range(1600))
    assert "pooled over the 2 values of 'arm'" in bandviz.read(f"x,y,arm\n{rows}".encode()).notes[0]
    assert bandviz.read(text(), group="arm").notes == bandviz.read(text("a", "a")).notes == []


@pytest.mark.parametrize(
    "names", [("=1+1", 'b, "c"'), ("NA", "none"), ("-1", "2.50"), ("#1", "Total")]
)
def test_names_stay_text_in_a_snapshot_an_upload_and_a_table(names):
    loaded = bandviz.read(text(*names), group="arm")
    rows, snapshot = loaded.observations, write_snapshot(loaded.observations)
    copy = uploads.hand_over(rows) | {"key": str(abs(hash(names))).zfill(32)}
    again = bandviz.read(snapshot.encode(), **snapshot_reading(rows)).observations
    for other in (read_snapshot(snapshot), uploads.take_back(copy), again):
        assert (other.groups.labels(), other.y.tolist()) == (rows.groups.labels(), rows.y.tolist())
    assert read_snapshot(snapshot).groups.column == "arm"
    written = {row[0] for row in csv.reader(io.StringIO(bandviz.fit(loaded).csv()))}
    assert {name.replace("=", "'=") for name in names} < written


def test_what_cannot_be_compared_is_named():
    with pytest.raises(bandviz.InputError, match="9 different values"):
        bandviz.fit(X, Y, group=np.arange(90) % 9)
    with pytest.raises(bandviz.InputError, match="pivot-ball is a ball"):
        bandviz.fit(X, Y, group=SECOND, set="pivot-ball")
    apart = bandviz.fit(X, Y, group=X > 5)
    assert apart.difference is None
    assert "share no stretch of x" in apart.summary()
    assert "too few in common" in bandviz.fit(X, Y, group=SECOND, set="bonferroni").summary()


def test_a_probe_never_pools_the_groups():
    loaded = bandviz.read(text(), group="arm")
    with pytest.raises(bandviz.InputError, match="group_shown"):
        bandviz.probe(loaded, probes="4 to 8")
    alone = bandviz.probe(X[SECOND], Y[SECOND], probes="4 to 8")
    assert bandviz.probe(loaded, probes="4 to 8", group_shown=2).csv() == alone.csv()


def test_a_guaranteed_band_gives_the_difference_of_its_edges_at_half_the_risk():
    x, y, asked = X[:40], Y[:80].reshape(2, 40), {"set": "bonferroni", "sigma": 0.2}
    found = bandviz.fit(np.tile(x, 2), y.ravel(), group=np.repeat([1, 2], 40), **asked).difference
    first, second = (bandviz.fit(x, row, level=0.975, **asked) for row in y)
    assert found.lower == pytest.approx(second.lower - first.upper)


def test_the_band_for_the_difference_covers_on_different_designs():
    first = (lambda x: np.sin(2 * np.pi * x), "regular", 40, 0.2)
    second = (lambda x: 2 * np.abs(x - 0.5), "crowded left", 80, 0.4)
    assert difference_outcomes(first, second, reps=45)[:, 0].mean() >= 0.93
