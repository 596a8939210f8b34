"""A date in several columns gives what the same date in one column gives."""

import datetime as dt

import pytest

import bandviz
from bandviz.errors import InputError
from bandviz.model.axes import date_texts

MOMENTS = [dt.datetime(2019, 11, 2, 5, 30) + dt.timedelta(days=37 * i, hours=i) for i in range(9)]


def dates(text, **options):
    return date_texts(bandviz.read(text.encode(), **options).observations.x).tolist()


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        ("Year, Month, Day, v\nYYYY, MM, DD, cm", "%Y, %m, %d, {}", "%Y-%m-%d"),
        ("Tag;Monat;Jahr;v", "%d;%m;%Y;{}", "%Y-%m-%d"),
        ("v,month,year", "{},%B,%Y", "%Y-%m-01"),
        ("year,month,day,v", "%Y.0,%b,%d,{}", "%Y-%m-%d"),
        ("YYYY MM DD hh mm v", "%Y %m %d %H %M {}", "%Y-%m-%dT%H:%M"),
        ("year,month,day,time,v", "%Y,%m,%d,%H:%M,{}", "%Y-%m-%dT%H:%M"),
        ("year,doy,v", "%Y,%j,{}", "%Y-%m-%d"),
    ],
)
def test_the_parts_are_joined(header, cells, expected):
    rows = [moment.strftime(cells).format(i * i + 0.5) for i, moment in enumerate(MOMENTS)]
    assert dates("\n".join([header, *rows])) == [moment.strftime(expected) for moment in MOMENTS]


def test_quarters_start_on_their_first_day():
    text = "year,quarter,v\n" + "".join(f"{2020 + i // 4},Q{i % 4 + 1},{i}.5\n" for i in range(6))
    assert dates(text)[3:5] == ["2020-10-01", "2021-01-01"]


def months(without_year=()):
    names = ["Januar", "März", "Mai", "Oktober"]
    years = ["" if i % 4 or i in without_year else 2015 + i // 4 for i in range(12)]
    return "Jahr;Monat;Wert\n" + "".join(f"{years[i]};{names[i % 4]};9{i},5\n" for i in range(12))


def test_a_year_that_is_written_once_holds_for_its_months():
    expected = [f"{year}-{month:02}-01" for year in (2015, 2016, 2017) for month in (1, 3, 5, 10)]
    assert dates(months()) == expected
    with pytest.raises(InputError, match="turn back on line 6: write the year"):
        dates(months(without_year=[4]))


def test_a_row_without_a_date_is_listed_and_never_guessed():
    rows = "".join(f"2021,{month},30,{month}.5\n" for month in range(1, 9))
    loaded = bandviz.read(f"year,month,day,v\n{rows},9,30,1\n".encode())
    assert [group.lines for group in loaded.dropped] == [[3, 10]]
    assert "2021-02-30" in loaded.dropped[0].reason


def test_parts_that_make_no_date_are_asked_about():
    text = "month,day,v\n" + "".join(f"{5 + i // 3},{i + 1},{i}.5\n" for i in range(9))
    with pytest.raises(InputError, match="'month', 'day' make no whole date"):
        dates(text)


def test_millimetres_are_no_month():
    text = "year,mm\n" + "".join(f"{2000 + i},{i + 1}\n" for i in range(9))
    assert bandviz.read(text.encode()).columns == {"x": "year", "y": "mm"}
