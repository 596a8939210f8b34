"""A file as people save it gives the clean file's numbers, or a message that names the cause."""

import datetime as dt
import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bandviz
from bandviz.errors import InputError
from bandviz.model.axes import date_texts
from bandviz.reading.options import Limits, ReadOptions
from bandviz.reading.table import read_table

X = [1, 2.5, 3, 4.25, 5, 6, 7.75, 8]
Y = [-0.5, 1234.5, 3.25, 0.125, -20, 7.5, 11, 2.75]
NAMES = ("Zeit", "Größe °C")
DAYS = [dt.date(2023, 1, 3) + dt.timedelta(9 * i) for i in range(8)]


def table(separator=",", number=str, names=NAMES, x=X):
    rows = [separator.join((number(a), number(b))) for a, b in zip(x, Y, strict=True)]
    return "".join(f"{row}\n" for row in [*([separator.join(names)] if names else []), *rows])


def with_x(cells, separator=";"):
    return table(separator, x=cells)


def inserted(line, text=None, at=4):
    lines = (text or table()).splitlines()
    return "\n".join([*lines[:at], line, *lines[at:]])


def comma(value):
    return str(value).replace(".", ",")


def workbook(*sheets, corner=(1, 1)):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets:
        sheet = book.create_sheet(name)
        for i, row in enumerate(rows):
            for j, value in enumerate(row):
                sheet.cell(corner[0] + i, corner[1] + j, value)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def read(content, *columns, **options):
    return bandviz.read(
        content.encode() if isinstance(content, str) else content, *columns, **options
    )


ROWS = [NAMES, *zip(X, Y, strict=True)]
SAME = {
    "clean": table(),
    **{name: table().encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")},
    "crlf": table().replace("\n", "\r\n"),
    "cr": table().replace("\n", "\r"),
    "gzip": gzip.compress(table().encode()),
    "tabs": table("\t"),
    "comma and space": table(", "),
    "semicolons, decimal commas": table(";", comma),
    "tabs, decimal commas": table("\t", comma),
    "aligned, decimal commas": table("    ", comma),
    "quoted decimal commas": table(",", lambda v: f'"{comma(v)}"'),
    "thousands": table(",", lambda v: f'"{v:,}"'),
    "thousands with points": table(";", lambda v: comma(f"{v:_}").replace("_", ".")),
    "thousands with spaces": table(";", lambda v: comma(f"{v:_}").replace("_", "\xa0")),
    "currency and brackets": table(";", lambda v: f"(${-v})" if v < 0 else f"${v}"),
    "per cent": table(";", lambda v: f"{100 * v}%"),
    "unicode minus": table().replace("-", "−"),
    "fortran": table("  ", lambda v: f"{v:.6E}".replace("E", "D")),
    "markdown": "".join(
        f"| {row} |\n" for row in inserted("--- | ---", table(" | "), 1).split("\n")
    ),
    "title": "Trial 7, spring\nExported 2024-01-05\n\n" + table(),
    "padded title": "Trial 7;\n;\n" + table(";"),
    "facts above": "latitude,longitude\n52.1,4.3\n\n" + table(),
    "keys above": "Station,Oslo\nHeight,94.5\nLatitude,59.9\nLongitude,10.7\n" + table(),
    "comments": '# a, "b\n# 1,2\n' + inserted("# 9,9"),
    "commented header": "# From the lab\n# " + table(),
    "units row": inserted("(s),(K)", at=1),
    "footer": table() + "\nSource: a survey, 2020\n",
    "empty rows": inserted(",", inserted("")),
    "repeated header": inserted(",".join(NAMES)),
    "trailing delimiter": table().replace("\n", ",\n"),
    "remarks": table().replace("7.5\n", "7.5,checked\n").replace("11\n", "11 # sic\n"),
    "case and spacing": table(names=(" ZEIT ", "grösse_°c")),
    "workbook": workbook(("Notes", [["About"]]), ("Data", ROWS)),
    "workbook, moved": workbook(("Data", [["Title"], [], *ROWS]), corner=(3, 2)),
    "workbook, text": workbook(("Data", [NAMES, *((a, comma(b)) for a, b in ROWS[1:])])),
}


@pytest.mark.parametrize("form", SAME)
def test_same_numbers_as_the_clean_file(form):
    found = read(SAME[form], *NAMES).observations
    assert (found.x.tolist(), found.y.tolist(), found.rows_dropped) == (X, Y, 0)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_the_first_accent_may_come_late(encoding):
    rows = [f"{i},{i % 7},{'Bern' if i < 20_000 else 'Zürich'}\n" for i in range(20_010)]
    found = read("".join(["x,y,town\n", *rows]).encode(encoding), group="town").observations
    assert found.groups.names == ("Bern", "Zürich")


@pytest.mark.parametrize("separator", [",", ";", "\t", " ", ", "])
def test_a_file_without_a_header_keeps_its_first_row(separator):
    assert (
        read("My data\n" * (separator != " ") + table(separator, names=())).observations.y.tolist()
        == Y
    )


@pytest.mark.parametrize(
    "form",
    ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%m/%d/%y", "%d-%b-%y", "%Y%m%d",
     "%B %d, %Y", "%a %d %b %Y", "%Y-%m-%dT00:00:00Z", "%Y-%m-%d 02:30+02:30", "%m/%d/%Y 12:00 AM"],
)  # fmt: skip
def test_dates(form):
    found = read(with_x([day.strftime(form) for day in DAYS])).observations
    assert found.axes.dates
    assert date_texts(found.x).tolist() == list(map(str, DAYS))


def test_months_quarters_times_and_workbook_dates():
    def x_of(content):
        return read(content).observations.x

    months = [f"2020-{month:02}" for month in range(1, 9)]
    assert date_texts(x_of(with_x(months))).tolist() == [f"{month}-01" for month in months]
    assert (
        date_texts(x_of(with_x([f"{2020 + i // 4}Q{i % 4 + 1}" for i in range(8)])))[5]
        == "2021-04-01"
    )
    assert x_of(with_x([f"{h}:30 PM" for h in range(1, 9)])).tolist() == [
        h + 12.5 for h in range(1, 9)
    ]
    moments = [f"2020-01-01 10:00:0{i}.250" for i in range(8)]
    assert date_texts(x_of(with_x(moments, "  "))).tolist() == [
        m.replace(" ", "T") for m in moments
    ]
    assert x_of(table(" ", names=("t", "y"), x=moments)).tolist() == x_of(with_x(moments)).tolist()
    assert (
        len(set(x_of(table(" ", names=("date", "time", "y"), x=[f"{d} 10:30" for d in DAYS])))) == 8
    )
    book = workbook(("Data", [NAMES, *zip(DAYS, Y, strict=True)]))
    assert date_texts(x_of(book)).tolist() == list(map(str, DAYS))


FIRSTS = with_x([f"01/{month:02}/2020" for month in range(1, 9)])
THOUSANDS = "a;b\n" + "".join(f"{i};{i}.234\n" for i in range(1, 9))
WRAPPING = "a\tb\n" + "".join(f"{996 + i:,}\t{i}\n" for i in range(8)).replace(",", ".")
SHORT_HEADER = table(names=()).replace("\n", ",1\n").replace("1,-0.5", "a,b\n1,-0.5")
TWO_TABLES = table() + "\na,b\n" + table(names=(), x=range(11, 19))


@pytest.mark.parametrize(
    ("content", "message", "options", "last"),
    [
        (FIRSTS, "'01/02/2020' on line 3.*--date-order", {"date_order": "dmy"}, (18475, 2.75)),
        (FIRSTS, "--date-order", {"date_order": "mdy"}, (18269, 2.75)),
        (THOUSANDS, "'1.234' on line 2.*--decimal", {"decimal": "comma"}, (8, 8234)),
        (THOUSANDS.replace(".", ","), "--decimal", {"decimal": "comma"}, (8, 8.234)),
        (THOUSANDS.replace("3.234", "3,5"), "--decimal", {"decimal": "point"}, (8, 8.234)),
        (WRAPPING, "'1.000' on line 6", {"decimal": "comma"}, (1003, 7)),
        (table(";").replace("7.5", "7,5"), "'7,5' on line 7", {"decimal": "point"}, (8, 2.75)),
        (SHORT_HEADER, "2 names, but line 2 has 3", {"header": "none"}, (8, 2.75)),
        (TWO_TABLES, "second table starts on line 11", {"header": 1}, (8, 2.75)),
        (TWO_TABLES, "--header", {"header": 11}, (18, 2.75)),
    ],
)  # fmt: skip
def test_what_is_ambiguous_names_the_option_that_settles_it(content, message, options, last):
    with pytest.raises(InputError, match=message):
        read(content)
    found = read(content, **options).observations
    assert (found.x[-1], found.y[-1]) == last


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        *[(f"9,{mark}", "is missing") for mark in ("", "NA", "n/a", "NaN", "***", "-", "#DIV/0!")],
        ("#N/A,3", "'Zeit' is missing"),
        ("9,about 3.5", "not a number, as in 'about 3.5'"),
        ("<0.5,9", "not a number"),
        ("9,inf", "not a number"),
        ("9,1_0", "not a number"),
        ("9,-9999", "code for missing"),
        ("9,1,234", "too many cells"),
    ],
)
@pytest.mark.parametrize("at", [1, 4])
def test_a_dropped_row_is_counted_and_listed(row, reason, at):
    loaded = read(inserted(row, at=at), *NAMES)
    (dropped,) = loaded.dropped
    assert (loaded.observations.y.tolist(), loaded.observations.rows_dropped) == (Y, 1)
    assert dropped.lines == [at + 1]
    assert reason in dropped.reason


def test_missing_codes_can_be_named_or_kept():
    assert read(inserted("9,-9999"), missing="none").observations.y[-1] == -9999
    assert read(table(), missing="-20 11").observations.rows_dropped == 2
    assert read(inserted("9,999")).observations.rows_dropped == 0


def test_a_row_of_totals_is_no_observation():
    text = "site,x,y\n" + "".join(f"A,{a},{b}\n" for a, b in ROWS[1:]) + "Total,37.5,1238.6\n"
    assert read(text).observations.x.tolist() == X


def test_default_columns_skip_row_numbers_and_say_so_when_there_is_a_choice():
    text = ",a,b,c\n" + "".join(f"{i},{a},{b},1\n" for i, (a, b) in enumerate(ROWS[1:]))
    loaded = read(text)
    assert loaded.columns == {"x": "a", "y": "b"}
    assert "x is 'a' and y is 'b'" in loaded.notes[0]
    assert read(text, "3", "column 2").columns == {"x": "b", "y": "a"}


@pytest.mark.parametrize(
    ("content", "columns", "message"),
    [
        ("", (), "empty"),
        ("x,y\n", (), "No row holds two numbers"),
        (b"\x00\x01\x02\x03" * 99, (), "neither text nor"),
        (b"\xd0\xcf\x11\xe0", (), ".xls"),
        (b"PK\x03\x04 and no more", (), "damaged"),
        (gzip.compress(table().encode())[:-9], (), "damaged"),
        (table(), ("Zeit", "weight"), "no column 'weight'. The columns are 'Zeit', 'Größe °C'"),
        (table(names=("a", "a")), ("a",), "Several columns"),
        (table(), (0, 0), "twice"),
        (inserted('9,"3'), (), "quote .* line 5"),
        (table().replace("\n", ",word\n"), (0, 2), "holds text"),
        (with_x(["13/01/2020", "01/13/2020", *["01/02/2020"] * 6]), (), "cannot have"),
        (with_x([f"20/01/{year}" for year in range(65, 73)]), (), "century"),
        (with_x([*(f"5{i}:30" for i in range(7)), "1:00:10"]), (), "mixes mm:ss"),
        ("Tag,y\n" + "".join(f"{i} maja 2020,{i}\n" for i in range(1, 9)), (), "not divided by"),
        (with_x([*(f"{i}%" for i in range(7)), "9"]), (), "Line 9 has 9 in a column of percent"),
        (table(",", comma), (), "header on line 1"),
        (table().replace("\n", ",0\n").replace("C,0", "C,se"), (0, 1, "se"), "'se' is 0 on line 2"),
        ("x,y\n1,2\n" + "1," * 60_000, (), "longer than"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)  # fmt: skip
def test_a_bad_file_gets_one_line_with_the_cause(content, columns, message):
    with pytest.raises(InputError, match=message) as caught:
        read(content, *columns)
    assert "\n" not in str(caught.value)


def test_workbook_lines_and_letters_are_those_of_the_sheet():
    loaded = read(workbook(("Data", [*ROWS, (9, None)]), corner=(3, 2)), "B", "C")
    assert loaded.observations.y.tolist() == Y
    assert loaded.dropped[0].lines == [12]


def test_limits_hold_before_and_after_unpacking():
    limits, large = Limits(rows=5, megabytes=1), b"1,2\n" * 300_000
    padded = io.BytesIO(workbook(("Data", ROWS)))
    with zipfile.ZipFile(padded, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding", large)
    for content in (large, gzip.compress(large), padded.getvalue()):
        with pytest.raises(InputError, match="limit of 1 MB"):
            read_table(content, limits=limits)
    for content in (table().encode(), large[:40_000], workbook(("Data", ROWS))):
        with pytest.raises(InputError, match="limit of 5"):
            read_table(content, limits=limits).select([0, 1])
    with pytest.raises(InputError, match="stray cell"):
        read(stray_cell())


def stray_cell():
    book = openpyxl.load_workbook(io.BytesIO(workbook(("Data", ROWS))))
    book.active["XFD1000000"] = 1
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


@given(st.lists(st.floats(-1e15, 1e15), min_size=16, max_size=16), st.sampled_from(",;\t "))
def test_every_digit_survives(values, separator):
    values[0] = 0.5
    pairs = np.reshape(values, (2, 8))
    text = "".join(f"{a!r}{separator}{b!r}\n" for a, b in pairs.T.tolist())
    selection = read_table(text.encode(), ReadOptions(missing="none")).select([0, 1])
    np.testing.assert_array_equal(selection.values, pairs)


@given(
    st.lists(
        st.sampled_from([*'12,;.\t "#-/:a', "\n", "\n", "1,2\n", "2020-01-02", "x,y\n"]),
        max_size=60,
    )
)
def test_any_text_is_read_or_refused(pieces):
    try:
        loaded = read("".join(pieces) + table(names=()))
    except InputError:
        return
    assert np.isfinite(loaded.observations.y).all()


@pytest.mark.parametrize(
    ("name", "x", "y", "used", "dropped"),
    [
        ("mcycle.csv", "times", "accel", 133, 0),
        ("lidar.dat", "range", "logratio", 221, 0),
        ("co2_mm_mlo.csv", "decimal date", "average", 815, 0),
        ("GLB.Ts+dSST.csv", "Year", "J-D", 143, 0),
        ("GLB.Ts+dSST.csv", "Year", "D-N", 142, 1),
        ("Sea_Ice_Index_Monthly_Data_by_Year_G02135_v3.0.xlsx", "A", "September", 46, 1),
    ],
)
def test_real_files(shared_data, name, x, y, used, dropped):
    fit = bandviz.fit(bandviz.read(shared_data / "files" / name, x, y))
    assert (fit.rows_used, fit.rows_dropped) == (used, dropped)
    assert np.std(fit.sample.y - fit.centre) < 0.5 * np.std(fit.sample.y)
    assert np.mean(fit.upper - fit.lower) < 0.5 * np.ptp(fit.sample.y)
