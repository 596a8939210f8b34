"""Rows of totals and means, which can have numbers for both x and y."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from bandviz.arrays import Array
from bandviz.reading.cells import Row, text_of

_SUMMARY = re.compile(
    r"((grand|sub)[- ]?)?(totals?|totaal|totale|totalt|sum|summ[ae]|som|somme|suma|gesamt\w*)"
    r"( (of|for) .*| g[ée]n[ée]ral| geral)?:?"
    r"|(mean|average|avg|mittelwert|durchschnitt|moyenne|promedio|gemiddelde|median|overall"
    r"|st(an)?d?(ard)?\.? ?dev\w*\.?):?",
    re.IGNORECASE,
)
# These are as often names: a model called Max, or SD for South Dakota.
_STATISTIC = re.compile(
    r"(min(imum)?|max(imum)?|count|n|sd|std\.?|se|sem|cv|var|variance|range|st\w*\.? ?err\w*):?",
    re.IGNORECASE,
)
_SUBTOTAL = re.compile(r"(.+ |sub-?)?total:?", re.IGNORECASE)
is_summary = _SUMMARY.fullmatch


def final_labels(tail: Sequence[Row]) -> list[str]:
    """Those of the last rows that may be summaries. A label that recurs is a category."""
    labels = [
        next((t for t in map(text_of, row) if is_summary(t) or _STATISTIC.fullmatch(t)), "")
        for row in tail
    ]
    return list(takewhile(lambda t: t and labels.count(t) == 1, reversed(labels)))[::-1]


def subtotals(labels: dict[int, str]) -> set[int]:
    """Of lines whose label mentions a total, those that are one and not a category."""
    counts = Counter(labels.values())
    return {
        line
        for line, label in labels.items()
        if _SUBTOTAL.fullmatch(label) and (counts[label] == 1 or label.lower().startswith("sub"))
    }


@np.errstate(all="ignore")
def computed_rows(table: Array, labels: list[str]) -> int:
    """How many last rows are computed from those above: as `labels` say, or as unlabelled sums."""
    for count, label in zip(range(len(labels), 0, -1), labels, strict=True):
        if len(above := table[:-count]) > 1:
            spread = above.std(axis=0, ddof=1)
            named = {"mi": above.min(axis=0), "ma": above.max(axis=0)}
            named |= dict.fromkeys(["n", "co"], np.array(len(above)))
            if (abs(table[-count] - named.get(label.lower()[:2], spread)) <= spread / 50).all():
                return count
    sums = table[:-1].sum(axis=0)
    return int(len(table) > 5 and sums.all() and np.allclose(sums, table[-1], rtol=1e-9, atol=0))
