"""Rows of totals and means, which can have numbers for both x and y."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from bandviz.arrays import Array
from bandviz.reading.cells import Row, text_of

_SUMMARY = re.compile(
    r"((grand|sub)[- ]?)?(totals?|totaal|totale|totalt|sum|summ[ae]|som|somme|suma|gesamt\w*)"
    r"( (of|for) .*| g[ée]n[ée]ral| geral)?:?"
    r"|(mean|average|avg|mittelwert|durchschnitt|moyenne|promedio|gemiddelde|median|overall"
    r"|min(imum)?|max(imum)?|sd|st(an)?d(ard)?\.?|st(an)?d?(ard)?\.? ?dev\w*\.?|count):?",
    re.IGNORECASE,
)
# These are as often categories, and count only below one of the above.
_STATISTIC = re.compile(r"(n|se|sem|cv|var|variance|range|st\w*\.? ?err\w*):?", re.IGNORECASE)
_SUBTOTAL = re.compile(r"(.+ |sub-?)?total:?", re.IGNORECASE)


def final_summaries(tail: Sequence[Row]) -> int:
    """How many of the last rows are labelled as summaries. A label that recurs is a category."""
    labels = [
        next((t for t in map(text_of, row) if _SUMMARY.fullmatch(t) or _STATISTIC.fullmatch(t)), "")
        for row in tail
    ]
    count = 0
    for back, label in enumerate(reversed(labels), 1):
        if not label or labels.count(label) > 1:
            break
        if _SUMMARY.fullmatch(label):
            count = back
    return count


def subtotals(labels: dict[int, str]) -> set[int]:
    """Of lines whose label mentions a total, those that are one and not a category."""
    counts = Counter(labels.values())
    return {
        line
        for line, label in labels.items()
        if _SUBTOTAL.fullmatch(label) and (counts[label] == 1 or label.lower().startswith("sub"))
    }


def ends_in_sums(columns: list[Array]) -> bool:
    """Whether each column's last value is the sum of the others, as in an unlabelled total."""
    with np.errstate(over="ignore", invalid="ignore"):
        return len(columns[0]) > 5 and all(
            column[-1] != 0 and np.isclose(column[:-1].sum(), column[-1], rtol=1e-9, atol=0)
            for column in columns
        )
