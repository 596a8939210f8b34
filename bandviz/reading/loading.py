"""From a table and a choice of columns to observations."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from bandviz.arrays import Array
from bandviz.errors import InputError
from bandviz.model.axes import Axes
from bandviz.model.columns import (
    MOST_GROUPS,
    Labels,
    counts_draws,
    draws_refusal,
    label_text,
    refuse_repeated_draws,
)
from bandviz.model.observations import Observations
from bandviz.model.subsets import split, subject_evidence
from bandviz.model.ties import FEWEST_DISTINCT
from bandviz.reading.body import REPEATED_HEADER
from bandviz.reading.cells import VALUES, Kind
from bandviz.reading.dates import are_short_dates, coded_dates, past_midnight
from bandviz.reading.layout import SHORTEST_TABLE, YEAR, is_date_part
from bandviz.reading.numbers import Cell
from bandviz.reading.table import Dropped, Selection, Table

ROLES = ("x", "y", "error", "group", "subject")
# As the subject, it says that rows are independent, whatever labels they have.
NO_SUBJECT = "none"
# A column's position from 0, or its name.
Pick = int | str | None

_ROW_LABEL = re.compile(
    r"|#|\.\.\.1|id|index|level_0|row(names?)?|no\.?|nr\.?|obs|record( \(rn\))?|unnamed: 0(\.\d)?",
    re.IGNORECASE,
)
_DECIMAL_DATE = re.compile(r"decimal.?(date|year)", re.IGNORECASE)
_CLOCK_NAME = re.compile(r"^$|time|zeit|heure|hora|tijd|hour|clock|utc|gmt", re.IGNORECASE)

_WHOLE = re.compile(r"(\d+(\.0+)?)?")
_SUBJECT_NAME = re.compile(r"^id|id$|subj|patient|person|particip|indiv|animal", re.IGNORECASE)
_CALENDAR_NAME = re.compile(r"week.?day|day.of.week|dow|season|month.?name", re.IGNORECASE)

_MOST_CANDIDATES = 4
# The level of the test for subjects, and that for a column whose name suggests them.
_CHANCE, _CHANCE_IF_NAMED = 0.005, 0.05
# In a longer file, subjects are looked for in so many blocks of so many rows, spread along it.
_BLOCKS, _BLOCK_ROWS = 20, 1000
# Kish's effective number of labels over their number. A rounded measurement's is lower.
_EVEN_COUNTS = 0.8


@dataclass(frozen=True, eq=False)
class Loaded:
    """Observations from a file, with what a user should know of how they were read."""

    observations: Observations
    # Role (one of ROLES) to the column's name.
    columns: dict[str, str]
    dropped: list[Dropped]
    notes: list[str]

    def remarks(self) -> list[str]:
        return [*self.notes, *(f"Dropped {group}." for group in self.dropped)]


def choose_columns(
    table: Table, x: Pick, y: Pick, error: Pick, group: Pick = None, subject: Pick = None
) -> dict[str, int]:
    """Role to position. An x or y not given is the column of that name, or the first that fits."""
    picks = x, y, error, group, None if subject == NO_SUBJECT else subject
    given = dict(zip(ROLES, picks, strict=True))
    chosen = {role: table.find(pick) for role, pick in given.items() if pick is not None}
    for role in ("x", "y"):
        named = [i for i in _candidates(table, role) if table.names[i].casefold() == role]
        if role not in chosen and len(named) == 1 and named[0] not in chosen.values():
            chosen[role] = named[0]
    # With one column of dates and one of numbers, in either order, only the numbers can be y.
    for role in ("y", "x") if len(_candidates(table, "y")) == 1 else ("x", "y"):
        if role not in chosen:
            free = [i for i in _candidates(table, role) if i not in chosen.values()]
            if not free:
                raise InputError(f"No column of numbers is left for {role}.{_words_in(table)}")
            measured = [i for i in free if not _tells_the_date(table.names[i])]
            chosen[role] = (measured if role == "y" and measured else free)[0]
    if x is None:
        # Beside a date's parts, a lone measurement is y wherever it stands.
        parts = table.date_parts.positions.values() if table.date_parts else ()
        if y is None and chosen["y"] in parts and chosen["x"] not in parts:
            chosen |= {"x": chosen["y"], "y": chosen["x"]}
        chosen["x"] = _whole_date(table, chosen)
    if len(set(chosen.values())) < len(chosen):
        raise InputError(
            "One column is chosen twice: x, y, the error, group and subject must all differ."
        )
    return {role: chosen[role] for role in given if role in chosen}


def load(
    table: Table,
    x: Pick = None,
    y: Pick = None,
    error: Pick = None,
    group: Pick = None,
    subject: Pick = None,
) -> Loaded:
    chosen = choose_columns(table, x, y, error, group, subject)
    picks = zip(ROLES, (x, y, error, group, subject), strict=True)
    stated = {chosen.get(role) for role, pick in picks if pick is not None}
    numbers = (i for i, kind in enumerate(table.layout.kinds) if kind == Kind.NUMBER)
    of_draws = [i for i in numbers if counts_draws(table.names[i]) and i not in stated]
    if taken := [position for position in of_draws if position in chosen.values()]:
        raise draws_refusal(table.names[taken[0]])
    columns = {role: table.columns[position] for role, position in chosen.items()}
    labels = _label_columns(table) if group is None else [chosen["group"]]
    possible = _subject_columns(table, chosen) if subject is None else []
    possible += [chosen.pop("subject")] if "subject" in chosen else []
    chosen.pop("group", None)
    clock = _clock_beside(table, chosen)
    selection = table.select([*chosen.values(), *clock], labels=[*labels, *possible])
    # Each group may have the header again, above the same x.
    if group is None and (end := _second_start(selection)):
        selection = table.select([*chosen.values(), *clock], end, [*labels, *possible])
    if not table.options.missing:
        _check_most_are_used(selection)
    names, count = selection.names, len(chosen)
    _check_measurements(selection, count)
    across, axes, how = _read_x(table, selection, bool(clock))
    if of_draws:
        refuse_repeated_draws(table.names[of_draws[0]], across)
    choices = []
    if len(table.sheets) > 1 and not table.options.sheet:
        choices.append(f"The sheet is {table.sheet!r}; choose another with --sheet.")
    if None in (x, y) and sum(kind in VALUES for kind in table.layout.kinds) > len(names):
        choices.append(f"x is {names[0]!r} and y is {names[1]!r}; choose others with --x and --y.")
    errors = selection.values[2] if "error" in chosen else None
    texts = dict(zip([*labels, *possible], selection.labels, strict=True))
    groups, subjects, unlabelled, grouping = None, None, list[Dropped](), list[str]()
    if group is not None:
        groups, unlabelled, grouping = _labels("group", columns, texts[labels[0]], selection)
    if "subject" in columns:
        subjects, lost, merged = _labels("subject", columns, texts[possible[0]], selection)
        unlabelled, grouping = unlabelled + lost, grouping + merged
    elif possible:
        candidates = {table.columns[i]: texts[i] for i in possible}
        if subjects := guess_subjects(candidates, across, selection.values[1], errors, groups):
            columns["subject"] = subjects.column.name
            grouping.append(
                f"Rows with the same {columns['subject']!r} are alike, so that column is taken as "
                "the subject; to take the rows as independent, set --subject to none."
            )
    if group is None:
        grouping += _pooling_note({table.names[i]: texts[i] for i in labels})
    try:
        found = Observations.of(
            across, selection.values[1], errors, axes, selection.rows_dropped, groups, subjects
        )
        if found.groups:
            split(found)
    except InputError as problem:
        hints = [f"Dropped {group}." for group in selection.dropped[:2]] + choices
        if len(table.layout.head) < FEWEST_DISTINCT < len(table.names):
            hints = ["If x and y run along rows, transpose the table."]
        raise InputError(" ".join([str(problem), *hints])) from None
    others = [f"Passed over {group}." for group in selection.passed_over]
    notes = choices + how + grouping + selection.notes + others
    return Loaded(found, columns, selection.dropped + unlabelled, notes)


def _tells_the_date(name: str) -> bool:
    return is_date_part(name) or bool(_DECIMAL_DATE.fullmatch(name))


def _whole_date(table: Table, chosen: dict[str, int]) -> int:
    """The column for x, which must not be the year alone where the month stands beside it."""
    x, names, kinds = chosen["x"], table.names, table.layout.kinds
    free = [i for i in range(len(names)) if i == x or i not in chosen.values()]
    parts = [i for i in free if abs(i - x) <= 2 and is_date_part(names[i])]
    joined = set(table.date_parts.positions.values()) if table.date_parts else set()
    whole = x in joined and joined <= set(free)
    if not whole and (kinds[x] != Kind.NUMBER or x not in parts or len(parts) == 1):
        return x
    for i in free:
        if kinds[i] == Kind.DATE or _DECIMAL_DATE.fullmatch(names[i]):
            return i
    if whole:
        return len(names)
    raise InputError(
        f"The columns {', '.join(repr(names[i]) for i in parts)} make no whole date, which needs "
        "a year of four digits and its month: add them, or choose one column with --x."
    )


def _second_start(selection: Selection) -> int:
    """The line of a repeated header below which x covers the same ground again, or 0.

    Rows in no order do so within one table, so they need a gap above the header as well.
    """
    headers = [n for g in selection.passed_over if g.reason == REPEATED_HEADER for n in g.lines]
    cuts = np.searchsorted(selection.lines, headers)
    parts = pairwise(np.split(selection.values[0], cuts))
    for line, cut, (above, below) in zip(headers, cuts, parts, strict=True):
        if min(len(above), len(below)) < SHORTEST_TABLE:
            continue
        overlap = max(above.min(), below.min()) < min(above.max(), below.max())
        steps = np.append(np.diff(above), np.diff(below))
        in_order = (steps >= 0).all() or (steps <= 0).all()
        if overlap and (in_order or selection.lines[cut - 1] < line - 1):
            return line
    return 0


def _check_most_are_used(selection: Selection) -> None:
    used, dropped = len(selection.lines), selection.rows_dropped
    if dropped > used >= FEWEST_DISTINCT:
        chief = max(selection.dropped, key=lambda group: len(group.lines))
        raise InputError(
            f"{dropped:,} of {used + dropped:,} rows would be dropped, the first on line "
            f"{chief.lines[0]}: {chief.reason}. Fill in any value that is written once for several "
            "rows; or, to fit the rest, set --missing to the file's codes for missing, or to none."
        )


def _clock_beside(table: Table, chosen: dict[str, int]) -> list[int]:
    """The column with the time of day, where x is a date without one."""
    layout, x = table.layout, chosen["x"]
    if table.date_parts and x == len(layout.names):
        if list(table.date_parts.positions)[-1] not in ("day", "doy"):
            return []
        x = max(table.date_parts.positions.values())
    elif layout.kinds[x] != Kind.DATE or any(":" in cell for cell in layout.first_cells(x)):
        return []
    return [
        i
        for i, (name, kind) in enumerate(zip(layout.names, layout.kinds, strict=True))
        if abs(i - x) == 1 and kind == Kind.TIME and _CLOCK_NAME.search(name)
    ][-1:]


def _read_x(table: Table, selection: Selection, with_clock: bool) -> tuple[Array, Axes, list[str]]:
    """x, the axes, and a note if x is not simply its column."""
    x, kind, (name, y_name, *_) = selection.values[0], selection.kinds[0], selection.names
    dated = Axes(name, y_name, dates=True)
    if with_clock:
        note = f"x is {name!r} with the time of day from {selection.names[-1]!r}."
        return x + selection.values[-1] / 24, dated, [note]
    if kind == Kind.TIME:
        axes = Axes(f"{name} (hours)", y_name)
        if not x.size or (later := past_midnight(x)) is None:
            return x, axes, []
        if np.ptp(later) < 24:
            return later, axes, [f"{name!r} runs through midnight, so its hours count on past 24."]
        if Kind.DATE in table.layout.kinds:
            return x, axes, [f"{name!r} is the time of day alone, so the days are pooled."]
        raise InputError(
            f"The times in {name!r} go round the clock more than once, so they need a date: add "
            "one, or sort the rows by time to pool the days."
        )
    if kind == Kind.NUMBER and (days := coded_dates(x, name, table.day_zero)) is not None:
        example = f"{x[0]:.14g} is {dated.x_text(days[0])}"
        return days, dated, [f"{name!r} is read as dates, since every value is one: {example}."]
    if kind == Kind.NUMBER and not table.options.decimal and are_short_dates(x, name):
        raise InputError(
            f"{name!r} seems to hold dates, such as {x[0]:06.0f} on line {selection.lines[0]}: "
            "write years in full, or set --decimal to point if they are numbers."
        )
    return x, Axes(name, y_name, kind == Kind.DATE), []


def _words_in(table: Table) -> str:
    if Kind.TEXT not in table.layout.kinds:
        return ""
    i = table.layout.kinds.index(Kind.TEXT)
    return (
        f" Column {table.names[i]!r} holds text, such as {table.layout.first_cells(i)[0][:40]!r}."
    )


def _check_measurements(selection: Selection, count: int) -> None:
    for name, kind in zip(selection.names[1:count], selection.kinds[1:], strict=False):
        if kind != Kind.NUMBER:
            raise InputError(f"Column {name!r} holds {kind}s, which only x may be.")
    for name, errors in zip(selection.names[2:count], selection.values[2:], strict=False):
        if (bad := np.flatnonzero(errors <= 0)).size:
            value = f"{errors[bad[0]]:.10g}"
            raise InputError(
                f"An error must be above 0, but {name!r} is {value} on line "
                f"{selection.lines[bad[0]]}. If that means missing, set --missing to {value}."
            )


def _candidates(table: Table, role: str) -> list[int]:
    """Columns that could play `role`, without those that only number the rows."""
    kinds = table.layout.kinds
    usable = [i for i, kind in enumerate(kinds) if kind in VALUES]
    for position in usable[:3]:
        if len(usable) > 2 and _numbers_rows(table, position):
            usable.remove(position)
    return [i for i in usable if role == "x" or kinds[i] == Kind.NUMBER]


def _numbers_rows(table: Table, position: int) -> bool:
    name = table.layout.names[position]
    if not table.layout.header or not _ROW_LABEL.fullmatch(name) or (position and not name):
        return False
    labels = table.layout.first_cells(position)
    if position and len(set(labels)) < len(labels):
        return False
    # An index of years is data.
    return all(map(str.isdecimal, labels)) and bool(name or not all(map(YEAR.fullmatch, labels)))


def _label_columns(table: Table) -> list[int]:
    """The first columns of text that have few values in the table's first rows."""
    layout = table.layout
    in_date = table.date_parts.positions.values() if table.date_parts else ()
    texts = [i for i, kind in enumerate(layout.kinds) if kind == Kind.TEXT and i not in in_date]
    return [i for i in texts if len(set(layout.first_cells(i))) <= MOST_GROUPS][:_MOST_CANDIDATES]


def _pooling_note(columns: dict[str, list[Cell]]) -> list[str]:
    """A sentence, if one of these columns of labels looks like groups."""
    for name, cells in columns.items():
        values = len(set(map(label_text, set(cells))) - {""})
        if 2 <= values <= min(MOST_GROUPS, len(cells) // FEWEST_DISTINCT):
            return [
                f"The rows are pooled over the {values} values of {name!r}; for a band each, set "
                "--group to that column."
            ]
    return []


def _subject_columns(table: Table, chosen: dict[str, int]) -> list[int]:
    """The unchosen columns of text or whole numbers that are likeliest to name subjects."""
    layout = table.layout
    is_text = {
        i: kind == Kind.TEXT
        for i, kind in enumerate(layout.kinds)
        if i not in chosen.values()
        and (kind == Kind.TEXT or all(map(_WHOLE.fullmatch, layout.first_cells(i))))
    }
    return likeliest_subjects(table.names, is_text)


def likeliest_subjects(names: Sequence[str], is_text: dict[int, bool]) -> list[int]:
    """The few positions to try, among those of `is_text`. The calendar's cycles are no subjects."""
    found = [
        i for i in is_text if not (is_date_part(names[i]) or _CALENDAR_NAME.fullmatch(names[i]))
    ]
    found.sort(key=lambda i: (not _SUBJECT_NAME.search(names[i]), not is_text[i]))
    return found[:_MOST_CANDIDATES]


def guess_subjects(
    candidates: Mapping[str, Sequence[Cell]],
    x: Array,
    y: Array,
    errors: Array | None,
    groups: Labels | None,
) -> Labels | None:
    """Of these named columns, the one whose labels best explain the residuals, if any does."""
    firsts = np.linspace(0, max(len(x) - _BLOCK_ROWS, 0), _BLOCKS).astype(int)
    tried = np.unique(np.add.outer(firsts, np.arange(min(len(x), _BLOCK_ROWS))))
    in_groups = groups and Labels("group", [groups.texts[row] for row in tried])
    numbers = x[tried], y[tried], None if errors is None else errors[tried]
    best, most = None, 0.0
    for name, cells in candidates.items():
        texts = [label_text(cells[row]) for row in tried]
        if not _could_name_subjects(name, texts):
            continue
        try:
            rows = Observations.of(*numbers, labels=in_groups, subjects=_one_each(name, texts))
            evidence = subject_evidence(
                rows, _CHANCE_IF_NAMED if _SUBJECT_NAME.search(name) else _CHANCE
            )
        except InputError:
            continue
        if evidence > most:
            best, most = (name, cells), evidence
    return best and _one_each(*best)


def _could_name_subjects(name: str, texts: list[str]) -> bool:
    counts = Counter(texts)
    if not 1 < len(counts) < len(texts) or 2 * counts[""] > len(texts):
        return False
    if _SUBJECT_NAME.search(name) or not all(map(_WHOLE.fullmatch, counts)):
        return True
    # Other whole numbers may be a measurement, unless they come in blocks or about equally often.
    in_blocks = sum(1 for _ in groupby(texts)) == len(counts)
    effective = len(texts) ** 2 / sum(count**2 for count in counts.values())
    return in_blocks or effective >= _EVEN_COUNTS * len(counts)


def _one_each(name: str, cells: Sequence[Cell]) -> Labels:
    """A guess must drop no row, so a row without a label is a subject of its own."""
    labels = [label_text(cell) or f"unlabelled row {row}" for row, cell in enumerate(cells)]
    return Labels(name, labels, "subject")


def _labels(
    role: str, columns: dict[str, str], cells: list[Cell], selection: Selection
) -> tuple[Labels, list[Dropped], list[str]]:
    """The labels, the rows without one, and notes. "none" and "NA" may well be labels."""
    name, labels = columns[role], list(map(label_text, cells))
    empty = [int(line) for line, label in zip(selection.lines, labels, strict=True) if not label]
    if 2 * len(empty) > len(labels):
        raise InputError(
            f"{name!r} is empty in {len(empty):,} of {len(labels):,} rows, the first on line "
            f"{empty[0]}: write the {role} in every row."
        )
    # A word is one group in any case. Short codes, such as the genotypes AA and Aa, are not.
    words = [label for label, _ in Counter(labels).most_common() if len(label) > 2]
    usual = {word.casefold(): word for word in reversed(words)}
    merged = {word: usual[word.casefold()] for word in words if usual[word.casefold()] != word}
    notes = [f"In {name!r}, {rare!r} is read as {common!r}." for rare, common in merged.items()]
    dropped = [Dropped(f"{name!r} is missing", empty)] if empty else []
    return Labels(name, [merged.get(label, label) for label in labels], role), dropped, notes
