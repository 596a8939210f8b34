"""No value is taken for a code, no row for a header or a summary, and no line goes missing."""

import datetime as dt
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

import bandviz
from bandviz.errors import InputError
from bandviz.model.axes import to_days
from bandviz.reading.options import Limits
from bandviz.reading.snapshot import read_snapshot
from bandviz.reading.table import read_table

X = list(range(8))
Y = [3.1, 2.2, 4.5, 5.1, 4.4, 6.2, 7.1, 6.6]


def rows(form="{x},{y}", x=X, y=Y):
    return "".join(form.format(x=a, y=b) + "\n" for a, b in zip(x, y, strict=True))


def read(text, *columns, **options):
    return bandviz.read(text.encode(), *columns, **options)


def pairs(text, *columns, **options):
    found = read(text, *columns, **options).observations
    return found.x.tolist(), found.y.tolist()


@pytest.mark.parametrize("above", ["country,", ",", "Unemployment\n\ncountry,"])
def test_years_may_name_the_columns(above):
    text = above + "2019,2020\n" + rows("AT,{x},{y}")
    assert pairs(text) == pairs(text, "2019", "2020") == (X, Y)
    assert read(text).columns == {"x": "2019", "y": "2020"}


@pytest.mark.parametrize(
    "text",
    [
        pd.DataFrame(np.c_[X, Y]).to_csv(index=False),
        "2019,2020\n" + rows(),
        "AT,1990,2005\n" + rows("BE,199{x},{y}"),
        "sample;450;540\n" + rows("A;{x};{y}"),
        "450.5,540.5\n" + rows(),
        "dose,2,5\n" + rows("A,{x}.5,{y}"),
    ],
)
def test_a_first_row_that_may_be_either_is_asked_about(text):
    with pytest.raises(InputError, match=r"Line 1 .* --header to 1 or to none"):
        read(text)
    assert pairs(text, header=1)[1] == Y
    assert read(text, header="none").observations.rows_used == 9


@pytest.mark.parametrize("header", ["x,y", "# x,y"])
def test_below_a_header_zero_and_one_are_data(header):
    assert pairs(f"{header}\n" + rows(y=[1, *Y[1:]])) == (X, [1, *Y[1:]])


def test_facts_above_a_table_with_labels_are_listed():
    loaded = read("Height,94\nNorth,59.9\nEast,10.7\nsite,x,y\n" + rows("A,{x},{y}"))
    assert loaded.observations.y.tolist() == Y
    assert loaded.notes == ["Passed over lines 1–3: above the data."]


def test_a_first_row_with_a_word_in_it_is_no_header():
    loaded = read("x,y\n<1,3\n" + rows())
    assert (loaded.columns, loaded.dropped[0].lines) == ({"x": "x", "y": "y"}, [2])


@pytest.mark.parametrize("form", ['",{x},{y}', '{x},",{y}', '{x},{y},"', '" {x} {y}', '{x};";{y}'])
def test_ditto_marks_swallow_no_rows(form):
    with pytest.raises(InputError, match=r"quote .* line 9"):
        read(rows(form.replace('"', "A")) + rows(form))


def test_a_remark_may_still_run_over_lines():
    assert pairs("x,y,note\n" + rows('{x},{y},"cold, wet,\nand dark"')) == (X, Y)


SHUFFLED = [5, 0, 7, 2, 1, 6, 3, 4]
DATES = [f"2024-01-0{day + 1}" for day in X]


@pytest.mark.parametrize(
    ("gap", "x"), [("\n", X), ("", X), ("", X[::-1]), ("\n", SHUFFLED), ("Site B\n", DATES)]
)
def test_two_tables_under_the_same_header_are_not_pooled(gap, x):
    text = "x,y\n" + rows(x=x) + gap + "x,y\n" + rows("{x},5{y}", x)
    line = 10 + bool(gap)
    with pytest.raises(InputError, match=f"second table starts on line {line}"):
        read(text)
    assert sorted(pairs(text, header=1)[1]) == sorted(Y)
    assert sorted(pairs(text, header=line)[1]) == sorted(float(f"5{y}") for y in Y)


@pytest.mark.parametrize(("gap", "x"), [("\n", X), ("", SHUFFLED), ("\n", X[4:] + X[:4])])
@pytest.mark.parametrize("at", [1, 2, 4])
def test_a_header_repeated_inside_one_table_is_harmless(gap, x, at):
    lines = rows(x=x, y=[Y[i] for i in x]).splitlines(keepends=True)
    assert pairs("".join(["x,y\n", *lines[:at], gap, "x,y\n", *lines[at:]])) == (X, Y)


def test_the_total_of_the_first_of_two_tables_is_no_observation():
    text = "site,x,y\n" + rows("A,{x},{y}") + "Mean,3.5,4.9\nsite,a,b\n" + rows("B,{x},{y}")
    assert pairs(text, header=1) == (X, Y)


@pytest.mark.parametrize("step", [1, -1])
def test_times_that_go_round_twice_need_a_date(step):
    times = [f"{5 * i % 24}:00" for i in X][::step]
    with pytest.raises(InputError, match="more than once, so they need a date"):
        read("time,v\n" + rows(x=times))
    night = [f"{(20 + i) % 24}:00" for i in X]
    assert pairs("time,v\n" + rows(x=night[::step], y=Y[::step])) == (list(range(20, 28)), Y)
    assert "days are pooled" in read("t,v,day\n" + rows("{x},{y},2024-01-01", times)).notes[-1]


def test_times_of_day_in_no_order_stay_as_they_are():
    assert pairs("t,v\n" + rows("1{x}:00,{y}", SHUFFLED))[0] == list(range(10, 18))


@pytest.mark.parametrize(
    ("others", "value"),
    [([999, 1499, 1999, 2499, 2999, 3999, 4999], 9999), (Y[:7], 999.9),
     ([-30, -20, 5, -12, 1, 3, 8], -99), ([0, 900, 5000, 20, 3000, 70, 10], -999)],
)  # fmt: skip
def test_nines_that_may_be_real_are_asked_about(others, value):
    text = "x,y\n" + rows(y=[*others, value])
    with pytest.raises(InputError, match=f"'y' is {value} on line 9.*--missing"):
        read(text)
    assert pairs(text, missing="none")[1] == [*others, value]
    assert pairs(text, missing=value)[1] == others


def test_negative_nines_among_small_values_are_codes():
    assert pairs("x,y\n" + rows() + "8,-999\n9,-9999\n") == (X, Y)


@pytest.mark.parametrize("label", ["Max", "Min", "SD", "Count", "Total", "Elf Total", "Suma"])
def test_a_name_is_no_summary(label):
    text = "model,x,y\n" + rows("A,{x},{y}", X[:7], Y[:7]) + f"{label},7,6.6\n"
    assert pairs(text) == (X, Y)
    assert read(text).notes[-1].startswith("Line 9 is kept")


def test_a_last_row_of_sums_without_a_label_is_asked_about():
    doubling = [1, 1, 2, 4, 8, 16, 32, 64]
    text = "x,y\n" + rows(x=doubling, y=doubling)
    with pytest.raises(InputError, match="Line 9 is the sum of the rows above"):
        read(text)
    assert pairs(text, missing="none") == (doubling, doubling)


@pytest.mark.parametrize("cell", ["<2", "< 0.5", ">100", "≤2", "<LOD", "BDL", "n.d.", "ND"])
def test_censored_values_are_dropped_only_on_request(cell):
    text = "x,y\n" + rows() + f"8,{cell}\n9,<NA>\n10,-999\n"
    with pytest.raises(InputError, match=r"'y' is censored, .* line 10.*--missing to censored"):
        read(text)
    assert pairs(text, missing="censored") == (X, Y)
    assert pairs(text.replace(cell, "NA")) == (X, Y)


def test_a_word_is_one_group_in_any_case_but_a_genotype_is_not():
    def grouped(*labels):
        return read("x,y,g\n" + "".join(rows("{x},{y}," + g) for g in labels), group="g")

    loaded = grouped("North", "north", "north", "south")
    assert loaded.observations.groups.names == ("north", "south")
    assert "In 'g', 'North' is read as 'north'." in loaded.notes
    assert len(grouped("AA", "Aa", "aa").observations.groups.names) == 3


@pytest.mark.parametrize(
    "below",
    [
        "Max,7,7.1\n",
        "Min,0,2.2\nMax,7,7.1\n",
        "SD,2.45,1.71\n",
        "N,8,8\nMean,3.5,4.9\n",
        "Total,,39.2\n",
        "Total,3.5,39.2\n",
        "Total,3.5,4.9\n",
    ],
)
def test_a_label_that_the_numbers_bear_out_is_a_summary(below):
    text = "model,x,y\n" + rows("A,{x},{y}") + below
    assert pairs(text) == (X, Y)
    assert read(text).observations.rows_dropped == below.count("\n")


def test_a_date_in_several_columns_is_named_by_its_header():
    text = "Year,Month,Day,Depth\nYYYY,MM,DD,cm\n" + rows("201{x},3,1{x},{y}")
    assert read(text).columns == {"x": "date (Year, Month, Day)", "y": "Depth (cm)"}
    assert pairs(text, "Year") == ([2010 + x for x in X], Y)
    whole = "year,month,decimal date,v\n" + rows("2010,{x},2010.{x}5,{y}")
    assert read(whole).columns == {"x": "decimal date", "y": "v"}


def test_most_rows_are_not_dropped_unasked():
    text = "Jahr;Monat;Wert\n" + rows("201{x};Januar;{y}\n;Februar;1.5\n;März;2.5")
    assert read(text).observations.rows_used == 24
    with pytest.raises(InputError, match=r"16 of 24 rows .* line 3: 'Jahr' is missing"):
        read(text, "Jahr")
    assert pairs(text, "Jahr", missing="none")[1] == Y


def test_six_digit_dates_are_asked_about():
    codes = [230115 + 100 * x for x in X]
    text = "t,v\n" + rows(x=codes)
    with pytest.raises(InputError, match="230115 on line 2: write years in full"):
        read(text)
    assert pairs(text, decimal="point") == (codes, Y)
    assert read_snapshot(text).x.tolist() == codes


@pytest.mark.parametrize(
    ("form", "row"),
    [("{x},{y}", "8,1,204.5"), ("{x},35{y},", "8,1,204.5,"), ("{x},{y},dry", "8,1,204.5,wet"),
     ("{x},{y},", "1,204.5,3.5"), ("{x},{y},7,", "8,1,204.5,7,")],
)  # fmt: skip
def test_a_number_split_at_its_thousands_is_asked_about(form, row):
    text = ("x,y,n,note\n" if ",7," in form else "x,y,note\n") + rows(form) + row
    with pytest.raises(InputError, match=r"1,204\.5 on line 10 may be one number"):
        read(text)
    assert read(text, delimiter="comma").observations.rows_used == 9


@pytest.mark.parametrize("first", ["0,950.5,\n", "0,950,\n", "0,1,004.5\n"])
def test_so_is_a_column_in_which_most_numbers_are_split(first):
    with pytest.raises(InputError, match="may be one number or two cells"):
        read("x,y,note\n" + first + rows("{x},1,10{y}"))


def test_split_numbers_under_a_short_header_are_named_as_the_cause():
    body = "1,950.5\n" + rows("{x},1,00{y}")
    with pytest.raises(InputError, match=r"2 names, but line 3 has 3 cells.*1,204\.5") as refusal:
        read("x,y\n" + body)
    assert "--header" not in str(refusal.value)
    with pytest.raises(InputError, match=r"1,003\.1 on line 3 may be one number"):
        read("x,y\n" + body, header="none")


@pytest.mark.parametrize("last", ["8,150,3", "8,150,"])
def test_whole_numbers_side_by_side_are_not(last):
    text = "day,weight,n\n" + rows("1{x},16{x}," + ("17{x}" if last.endswith(",") else ""))
    assert read(text + last).observations.rows_used == 9


def sheet(first_column, number_format, epoch=WINDOWS_EPOCH):
    book = openpyxl.Workbook()
    book.epoch = epoch
    book.active.append(["date", "y"])
    for value, y in zip(first_column, Y, strict=True):
        book.active.append([value, y])
        book.active.cell(book.active.max_row, 1).number_format = number_format
    book.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize("epoch", [WINDOWS_EPOCH, MAC_EPOCH])
@pytest.mark.parametrize("form", ["h:mm", "[h]:mm:ss", "hh:mm;[Red]-hh:mm"])
@pytest.mark.parametrize(("first", "step"), [(0, 9), (12, 300), (-30, 7.5)])
def test_hours_under_a_clock_format_are_durations(first, step, form, epoch):
    hours = first + step * np.arange(8)
    found = bandviz.read(sheet(hours / 24, form, epoch)).observations
    np.testing.assert_allclose(found.x, hours)
    assert not found.axes.dates


@pytest.mark.parametrize(("epoch", "first"), [(WINDOWS_EPOCH, 45292), (MAC_EPOCH, 43830)])
@pytest.mark.parametrize("form", ["General", "yyyy-mm-dd", "d/m/yy h:mm", "h:mm"])
def test_days_count_from_the_workbooks_own_start(form, epoch, first):
    found = bandviz.read(sheet([first + x for x in X], form, epoch)).observations
    assert found.x.tolist() == (to_days("2024-01-01") + X).tolist()


def test_the_months_of_1900_are_dates():
    months = [dt.date(1900, month + 1, 1) for month in X]
    assert bandviz.read(sheet(months, "yyyy-mm-dd")).observations.axes.dates


def test_a_shared_text_counts_once_for_each_cell_that_shows_it():
    def with_text_in(count):
        parts = zipfile.ZipFile(io.BytesIO(sheet(X, "General")))
        with zipfile.ZipFile(saved := io.BytesIO(), "w") as book:
            for name in set(parts.namelist()) - {"xl/sharedStrings.xml"}:
                cell = b'<c t="s"><v>0</v></c></row>'
                book.writestr(name, parts.read(name).replace(b"</row>", cell, count))
            book.writestr("xl/sharedStrings.xml", f"<sst><si><t>{'a' * 200_000}</t></si></sst>")
        return read_table(saved.getvalue(), limits=Limits(rows=100, megabytes=1))

    assert with_text_in(1).select([0, 1]).values[1].tolist() == Y
    with pytest.raises(InputError, match="more text than the limit of 1 MB"):
        with_text_in(8)


ODD_LINES = [
    "", ",,", "-,-,-", "# a comment", "#4,1,2", "site,x,y", "Checked by the lab", "Source: a, 2020",
    "A,,3.5", "A,2.5,NA", "A,abc,3", "A,2.5,-999", "A,1,2,3,4", "A,7", "Total,1,2", "Max,1,2",
    '",5,6', 'A,5,"', "B,sensor,off", "B,1,204,5",
]  # fmt: skip


@settings(max_examples=300)
@given(st.lists(st.tuples(st.integers(0, 16), st.sampled_from(ODD_LINES)), max_size=5))
def test_every_line_is_used_or_counted_with_its_reason(insertions):
    good = [f"A,{i}.5,{i * i % 7}.25" for i in range(10, 22)]
    lines = ["site,x,y", *good]
    for place, line in insertions:
        lines.insert(place, line)
    try:
        table = read_table("".join(f"{line}\n" for line in lines).encode())
        selection = table.select([1, 2])
    except InputError as refusal:
        if "line " not in str(refusal).lower():
            raise
        return
    groups = selection.dropped + selection.passed_over
    header = [table.layout.header.number] if table.layout.header else []
    counted = [*header, *selection.lines, *(line for group in groups for line in group.lines)]
    assert sorted(counted) == [n for n, line in enumerate(lines, 1) if line.strip(",")]
    assert all(group.reason for group in groups)
    for line, x, y in zip(selection.lines, *selection.values, strict=True):
        assert [x, y] == list(map(float, lines[line - 1].split(",")[1:3]))
    if not any("sensor" in line for line in lines):
        assert set(good) <= {lines[line - 1] for line in selection.lines}
