"""What any band says of the curve's shape. All of it is right whenever the band covers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from bandviz.arrays import Array, Index, Mask
from bandviz.model.axes import Axes
from bandviz.model.sample import Sample
from bandviz.plotting.look import Figure, Look, Trace
from bandviz.plotting.marks import add_lower_panel
from bandviz.plotting.traces import dots, polyline
from bandviz.probes.linear import Span
from bandviz.results.origin import Origin
from bandviz.results.result import Result
from bandviz.results.tables import Columns
from bandviz.sets.base import Claim
from bandviz.sets.results import Band

# On more than twice as many points, the search for rises keeps the best two of each block.
_BLOCKS = 1024
_LISTED = 3

_STRIP = 0.19
_ROLES = {"rises": "model", "falls": "probe", "peak": "draws", "trough": "draws"}

# For each kind of answer, its stretches of x.
Stretches = Mapping[str, list[Span]]


@dataclass(frozen=True)
class Answers:
    """They speak of the curve at the points where the band makes its claim."""

    # The curve is higher at the end of each rise than at its start, and lower for a fall.
    rises: list[Span]
    falls: list[Span]
    # Where its highest and its lowest point can be.
    peak: Span
    trough: Span
    # The first and the last point of the band's claim.
    extent: Span

    @classmethod
    def of(cls, band: Band) -> "Answers | None":
        """None for a refuted band, which is empty."""
        if band.refuted:
            return None
        x, lower, upper = (values[band.judged] for values in (band.x, band.lower, band.upper))
        return cls(
            _rises(x, lower, upper),
            _rises(x, -upper, -lower),
            _highest(x, lower, upper),
            _highest(x, -upper, -lower),
            (float(x[0]), float(x[-1])),
        )

    def by_kind(self) -> dict[str, list[Span]]:
        return {
            "rises": self.rises,
            "falls": self.falls,
            "peak": [self.peak],
            "trough": [self.trough],
        }

    def verdicts(self, band: Band, sample: Sample) -> dict[str, list[bool]]:
        """Whether each of `by_kind` holds for the sample's truth."""
        x = band.x[band.judged]
        truth = sample.truth_at(x)

        def change(span: Span) -> float:
            return float(np.diff(sample.truth_at(np.array(span)))[0])

        def within(span: Span) -> Array:
            return truth[(span[0] <= x) & (x <= span[1])]

        return {
            "rises": [change(span) > 0 for span in self.rises],
            "falls": [change(span) < 0 for span in self.falls],
            "peak": [bool(within(self.peak).max() == truth.max())],
            "trough": [bool(within(self.trough).min() == truth.min())],
        }

    def sentence(self, sample: Sample) -> str:
        axes, write = sample.axes, sample.x_text
        moves = {"rises": self.rises, "falls": self.falls}
        order = sorted(filter(moves.__getitem__, moves), key=moves.__getitem__)
        trend = ", and ".join(f"{verb} within {listed(moves[verb], write)}" for verb in order)
        name = "the curve" if axes.y == "y" else axes.y
        if not trend:
            return (
                f"The band holds a flat line, so it shows no rise, fall, peak or trough in {name}."
            )
        along = "" if axes.x == "x" or axes.dates else f"then as {axes.x} grows, "
        part = "" if self.extent[0] <= sample.x[0] else f"from {write(self.extent[0])} on, "
        return (
            f"If the band covers, {along}{name} {trend}; {part}its peak "
            f"{self._place(self.peak, write)}, and its trough {self._place(self.trough, write)}."
        )

    def _place(self, span: Span, write: Callable[[float], str]) -> str:
        if span == self.extent:
            return "may be anywhere"
        start = "the start" if span[0] == self.extent[0] else write(span[0])
        end = "the end" if span[1] == self.extent[1] else write(span[1])
        return f"lies between {start} and {end}"


def answer_sentence(answers: Answers | None, sample: Sample, claim: Claim) -> str:
    if answers is None:
        return "A refuted band gives no answers."
    unsafe = claim.target is None and (answers.rises or answers.falls)
    caveat = " These intervals are not made to cover the whole curve." if unsafe else ""
    return answers.sentence(sample) + caveat


def listed(spans: list[Span], write: Callable[[float], str]) -> str:
    """As in "1 to 2 and 5 to 7"."""
    texts = [span_words(span, write) for span in spans[:_LISTED]]
    if (more := len(spans) - _LISTED) > 0:
        texts.append(f"{more:,} more stretch{'es' * (more > 1)}")
    return " and ".join(filter(None, [", ".join(texts[:-1]), texts[-1]]))


def span_words(span: Span, write: Callable[[float], str]) -> str:
    return " to ".join(dict.fromkeys(map(write, span)))


def runs(x: Array, holds: Mask) -> list[Span]:
    """The first and the last x of each unbroken run."""
    steps = np.diff(holds.astype(int), prepend=0, append=0)
    return list(zip(x[steps[:-1] > 0].tolist(), x[steps[1:] < 0].tolist(), strict=True))


def _highest(x: Array, lower: Array, upper: Array) -> Span:
    """It reaches one point further each way, since the top may lie between two points."""
    possible = np.flatnonzero(upper >= lower.max())
    return float(x[max(possible[0] - 1, 0)]), float(x[min(possible[-1] + 1, len(x) - 1)])


def _rises(x: Array, lower: Array, upper: Array) -> list[Span]:
    """The shortest stretches whose lower edge ends above where the upper edge starts.

    Those that meet are joined: the later one ends higher still, so the whole rises too.
    """
    if len(x) > 2 * _BLOCKS:
        kept = np.union1d(_least_of_blocks(upper), _least_of_blocks(-lower))
        x, lower, upper = x[kept], lower[kept], upper[kept]
    starts = _last_below(upper, lower)
    # A stretch that starts no later than an earlier one holds that one, and is not the shortest.
    ends = np.flatnonzero(starts > np.maximum.accumulate(np.append(-1, starts[:-1])))
    if not ends.size:
        return []
    starts = starts[ends]
    apart = starts[1:] > ends[:-1]
    first, last = starts[np.append(True, apart)], ends[np.append(apart, True)]
    return list(zip(x[first].tolist(), x[last].tolist(), strict=True))


def _last_below(values: Array, bounds: Array) -> Index:
    """For each j, the last i < j at which values[i] < bounds[j]; −1 if there is none."""
    # least[k][i] is the least of the 2^k values that end at i.
    least = [values]
    while (width := 2 ** (len(least) - 1)) < len(values):
        least.append(np.minimum(least[-1], np.append(np.full(width, np.inf), least[-1][:-width])))
    at = np.arange(len(values)) - 1
    for power in reversed(range(len(least))):
        at = np.where((at >= 0) & (least[power][at] >= bounds), np.maximum(at - 2**power, -1), at)
    return at


def _least_of_blocks(values: Array) -> Index:
    size = -(-len(values) // _BLOCKS)
    blocks = np.append(values, np.full(-len(values) % size, np.inf)).reshape(-1, size)
    return np.asarray(blocks.argmin(axis=1) + size * np.arange(len(blocks)))


def add_answers(figure: Figure, sample: Sample, band: Band, look: Look, reveal: bool) -> None:
    """One lane for each kind of answer. With the truth on show, a wrong answer gets a cross."""
    answers = Answers.of(band)
    if answers is None:
        return
    judged = reveal and sample.truth is not None
    verdicts, traces = answers.verdicts(band, sample) if judged else {}, []
    for lane, (kind, spans) in enumerate(answers.by_kind().items()):
        # A place that may be anywhere is no finding, so it is faint.
        faint = kind in ("peak", "trough") and spans == [answers.extent]
        traces.append(stretch_bars(spans, lane, look, _ROLES[kind], kind, 0.2 if faint else 0.85))
        wrong = [s for s, right in zip(spans, verdicts.get(kind, ()), strict=False) if not right]
        if wrong:
            middles, lanes = np.mean(wrong, axis=1), np.full(len(wrong), lane)
            traces.append(dots(middles, lanes, look, "miss", symbol="x", size=11, line=look.rim))
    ticks = {"tickvals": list(range(4)), "ticktext": list(_ROLES), "tickfont": look.font(size=11)}
    # Four lines of large type need more room.
    add_lower_panel(figure, traces, _STRIP * look.scale, look.axis(range=[3.6, -0.6]) | ticks)


def stretch_bars(
    spans: list[Span], y: float, look: Look, role: str, kind: str, opacity: float = 0.85
) -> Trace:
    """Stretches of x at one height. The marks at their ends keep the shortest ones in sight."""
    x = np.array([(*span, np.nan) for span in spans]).ravel()
    trace = polyline(x, np.where(np.isnan(x), np.nan, y), look, role, width=7, opacity=opacity)
    ends = {"symbol": "line-ns", "size": 7 * look.scale, "line": look.line(role, 1.5, opacity)}
    return trace | {"mode": "lines+markers", "marker": ends, "name": kind, "meta": {}}


@dataclass(frozen=True, eq=False, repr=False)
class AnswerTable(Result):
    """A row for each stretch. All are right whenever their band covers."""

    # By the group's name, which is empty where there are no groups.
    stretches: Mapping[str, Stretches]
    sentence: str
    picture: Callable[[Look], Figure]
    read_from: Result

    def columns(self) -> Columns:
        rows = [
            (group, kind, *span)
            for group, found in self.stretches.items()
            for kind, spans in found.items()
            for span in spans
        ]
        types = {"group": object, "answer": str, "x_from": float, "x_to": float}
        columns: Columns = {
            name: np.array([row[i] for row in rows], kind)
            for i, (name, kind) in enumerate(types.items())
        }
        return {name: c for name, c in columns.items() if name != "group" or any(self.stretches)}

    def summary(self) -> str:
        return self.sentence

    def origin(self) -> Origin:
        band = self.read_from.origin()
        return replace(band, name=f"answers {band.name}", call=f"{band.call}.answers")

    def _draw(self, look: Look) -> Figure:
        return self.picture(look)


def in_own_x(stretches: Stretches, axes: Axes) -> dict[str, list[Span]]:
    return {
        kind: [(start, end) for start, end in axes.own(spans).tolist()]
        for kind, spans in stretches.items()
    }
