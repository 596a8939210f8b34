"""Files from statistical programs, spreadsheets and instruments, against their plain numbers."""

import datetime as dt
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bandviz
from bandviz.errors import InputError
from bandviz.model.axes import to_days
from bandviz.reading.numbers import read_number, read_numbers
from bandviz.reading.snapshot import read_snapshot, write_snapshot

X = [0.5, 1.5, 2.25, 3.5, 4, 5.5, 6.75, 7.5, 8.25, 9.5]
Y = [3.5, 1204.5, -2.75, 8.5, 9.25, 10.5, 2300.75, 4.5, 6.5, 7.25]
MOMENTS = [dt.datetime(2023, 3, 14, 9, 5, 7) + dt.timedelta(0, 18_001 * i) for i in range(10)]
MONTHS = [dt.datetime(2022 + i // 12, i % 12 + 1, 1) for i in range(5, 15)]
FRAME = pd.DataFrame({"t": X, "v": Y})


def rows(form, x=X):
    pairs = enumerate(zip(x, Y, strict=True), 1)
    return "".join(form.format(i=i, t=t, v=v, odd=i % 2 * "!") + "\n" for i, (t, v) in pairs)


def read(text, *columns, **options):
    return bandviz.read(io.StringIO(text), *columns, **options)


def assert_reads(loaded, x, dropped=0):
    found = loaded.observations
    np.testing.assert_allclose(found.x, x, rtol=0, atol=1e-9)
    assert (found.y.tolist(), found.rows_dropped) == (Y, dropped)


SAME = {
    "write.csv of a subset": '"","t","v"\n' + rows('"4{i}",{t},{v}'),
    "write.table": '"t" "v"\n' + rows('"{i}" {t} {v}'),
    "write.table with commas": '"t","v"\n' + rows('"{i}",{t},{v}'),
    "write.table, unquoted names": "t\tv\n" + rows("gene{i}\t{t}\t{v}"),
    "printed frame": FRAME.to_string(),
    "index saved twice": pd.read_csv(io.StringIO(FRAME.to_csv())).to_csv(),
    "units after numbers": "t;v\n" + rows("{t} s;{v}°C").replace(".", ","),
    "units of a logger": "t,v\nmin,mAU\n,Avg\n" + rows("{t},{v}"),
    "header of two rows": "t,Reading,\n,v,sd\n" + rows("{t},{v},0.5"),
    "numbered under #": '"#","t","v (S/N: 1)"\n' + rows("{i},{t},{v}"),
    "commas in remarks": "t,v,note\n" + rows("{t},{v}{odd}").replace("!", ",cold, wet"),
    "some remarks": "t v note\n" + rows("{t} {v}{odd}").replace("!", " cold"),
    "doubled tabs": "t\tv\n" + rows("{t}\t{odd}{v}").replace("!", "\t"),
    "each row in quotes": '"t,v"\n' + rows('"{t},{v}"'),
    "labels like months": "run,t,v\n" + rows("Set {i},{t},{v}"),
    "a category called Total": "sex,t,v\n" + rows("{odd},{t},{v}").replace("!", "Total"),
}


@pytest.mark.parametrize("form", SAME)
def test_by_default_and_by_name(form):
    assert_reads(read(SAME[form]), X)
    assert_reads(read(SAME[form], "t", "v"), X)


def test_the_numbers_that_pandas_gives_unnamed_columns_are_a_header():
    assert_reads(read(pd.DataFrame(np.c_[X, Y]).to_csv()), X)


@pytest.mark.parametrize(
    ("above", "below", "dropped"),
    [
        ("", "Total général,49,3552\n", 1),
        ("", f",{sum(X)},{sum(Y)}\n", 1),
        ("", "\nMean,5.1,300.2\nStd Dev,3.3,700.1\nN,10,10\n", 3),
        ("Total,49,3552\n", "", 1),
        ("B Total,1,2\n", "A Total,3,4\nGrand Total,4,6\n", 3),
        ("", "#11,10.5,2\n", 1),
    ],
)
def test_summaries_are_dropped_and_counted(above, below, dropped):
    assert_reads(read("site,t,v\n" + above + rows("A,{t},{v}") + below), X, dropped)


@pytest.mark.parametrize(
    "form",
    ["%a %b %d %H:%M:%S UTC %Y", "%d%b%Y:%H:%M:%S", "%Y%m%dT%H%M%S", "%Y%m%d%H%M%S",
     "%Y-%m-%d_%H-%M-%S", "%Y:%m:%d %H:%M:%S", "%B %d, %Y at %I:%M:%S %p GMT+0",
     "%d.%m.%Y. %H.%M.%S", "%Y年%m月%d日 %H:%M:%S"],
)  # fmt: skip
def test_moments(form):
    texts = [moment.strftime(form) for moment in MOMENTS]
    assert_reads(read("t;v\n" + rows("{t};{v}", texts)), to_days(MOMENTS))


@pytest.mark.parametrize(("zone", "hours"), [("CEST", 2), ("EST", -5), ("+0530", 5.5), ("-3", -3)])
def test_zones(zone, hours):
    assert_reads(
        read("t,v\n" + rows(f"{{t}} {zone},{{v}}", MOMENTS)), to_days(MOMENTS) - hours / 24
    )


def test_a_date_takes_its_time_from_the_next_column():
    loaded = read("Date,Time,v\n" + rows("{t:%Y-%m-%d},{t:%H:%M:%S},{v}", MOMENTS))
    assert_reads(loaded, to_days(MOMENTS))
    assert loaded.columns == {"x": "Date", "y": "v"}
    assert_reads(read("Date,Sunset,v\n" + rows("{t:%F},18:30,{v}", MONTHS)), to_days(MONTHS))


@pytest.mark.parametrize("form", ["%b-%y", "%y-%b", "%b%Y", "%m.%Y", "%Y.%m"])
def test_months(form):
    texts = [month.strftime(form) for month in MONTHS]
    assert_reads(read("t\tv\n" + rows("{t}\t{v}", texts)), to_days(MONTHS))


def test_other_calendars():
    def check(x, expected, name="t", **options):
        assert_reads(read(f"{name};v\n" + rows("{t};{v}", x), **options), expected)

    french = ["juin", "juil.", "août", "sept.", "oct.", "nov.", "déc.", "janv.", "févr.", "mars"]
    check([f"1 {name} {m.year}" for name, m in zip(french, MONTHS, strict=True)], to_days(MONTHS))
    years = to_days([str(year) for year in range(2005, 2015)])
    check([f"{year}/{year - 1999:02}" for year in range(2005, 2015)], years)
    check([f"2024-W{week:02}" for week in range(1, 11)], to_days("2024-01-01") + 7 * np.arange(10))
    check(range(45292, 45302), to_days("2024-01-01") + np.arange(10), name="Date")
    past = to_days([f"19{year}-01-15" for year in range(64, 74)])
    check([f"1/15/{year}" for year in range(64, 74)], past, first_year=1950)
    check([f"{hour % 24}:00" for hour in range(19, 29)], range(19, 29))
    check([f"{minute}:30.0" for minute in range(55, 65)], np.arange(55.5, 65) / 60)
    check([f"{day} days 06:00:00" for day in range(10)], 24 * np.arange(10) + 6)
    check([f"{i}.2" for i in range(1, 11)], np.arange(1.2, 11))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("t,v\n" + rows("{i}-Jan,{v}"), "lacks a year"),
        ("date,v\n" + rows("2301{i:02},{v}"), "years in full"),
        ("t,v\n" + rows("1/15/6{i!s:.1},{v}"), "--first-year"),
        ("t,v\n" + rows("{t},{v} {odd}g").replace("!", "k"), "Remove any words|not divided"),
        ("v\n" + rows("{v}").replace(".", ","), "decimal marks"),
        ("t,v\n" + rows("{i},{v}").replace(".", ","), "2 names, but line 2 has 3"),
        (FRAME.T.to_csv(header=False), "transpose"),
        ("station,t,v\n" + rows("16,{t},{v}"), "choose others with --x"),
    ],
    ids=lambda value: value[-20:],
)
def test_what_cannot_be_known_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@given(st.lists(st.text("0012,.$% -", min_size=1, max_size=7), min_size=1, max_size=2))
def test_a_block_of_numbers_reads_as_its_cells_do(cells):
    for mark in ".,":
        expected = [read_number(cell, mark) for cell in cells]
        np.testing.assert_array_equal(read_numbers(cells, mark), expected)


@pytest.mark.parametrize(
    ("cell", "name"), [("#cases", "#cases"), ("# of cases", "# of cases"), ("# cases", "cases")]
)
def test_a_leading_hash_stays_in_a_name_unless_it_marks_a_comment(cell, name):
    file = f"{cell},v\n" + "".join(f"{i},{i * i % 23}\n" for i in range(12))
    assert bandviz.read(file.encode(), x=name.lstrip("#")).observations.axes.x == name
    swapped = bandviz.read(file.replace(f"{cell},v", f"v,{cell}").encode(), x=1, y=0).observations
    assert read_snapshot(write_snapshot(swapped)).axes.x == cell
