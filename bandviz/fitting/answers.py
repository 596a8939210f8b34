"""What any band says of the curve's shape. All of it is right whenever the band covers."""

from bisect import bisect_left
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from bandviz.arrays import Array, Index, Mask
from bandviz.errors import InputError
from bandviz.model.axes import Axes
from bandviz.model.sample import Sample
from bandviz.plotting.look import Figure, Look, Trace
from bandviz.plotting.traces import (
    crosses,
    dots,
    named,
    polyline,
    roomy_side,
    thin,
    unkeyed,
    words_at,
)
from bandviz.probes.linear import Span
from bandviz.results.origin import Origin
from bandviz.results.result import Result
from bandviz.results.tables import Columns
from bandviz.scene.setup import Setup
from bandviz.scene.sources import OwnData
from bandviz.sets.results import Band
from bandviz.wording import range_text

# On more than twice as many points, the search for rises keeps the best two of each block.
_BLOCKS = 1024
_LISTED = 3
# A sentence places a peak or a trough only within this share of the range.
_WIDEST_PLACE = 0.5
# A finding is tried under these correlations, on series of up to so many points.
_CORRELATIONS_TRIED = tuple(tenths / 10 for tenths in range(1, 10))
_LONGEST_TRIED = 100

_ARROWS = {"rises": ("model", "triangle-up"), "falls": ("probe", "triangle-down")}
_MOST_LARGE_ARROWS = 12
_COLUMNS = 360
# The words on a peak or a trough take this share of the y range.
_ROOM_FOR_WORDS = 0.05
_GAP = np.full((2, 1), np.nan)

# For each kind of answer, its stretches of x.
Stretches = Mapping[str, list[Span]]


@dataclass(frozen=True)
class Change:
    """The curve at `x_to` less the curve at the earlier `x_from` lies from `low` to `high`."""

    x_from: float
    x_to: float
    low: float
    high: float

    @property
    def rises(self) -> bool:
        return self.low > 0

    @property
    def size(self) -> str:
        """As in "0.7 to 1.3 higher"."""
        limits = range_text(*sorted([abs(self.low), abs(self.high)]))
        return f"{limits} {'higher' if self.rises else 'lower'}"

    def in_own_x(self, axes: Axes) -> "Change":
        x_from, x_to = axes.own([self.x_from, self.x_to]).tolist()
        return replace(self, x_from=x_from, x_to=x_to)

    def words(self, sample: Sample) -> str:
        """As in "0.7 to 1.3 higher in 2020 than in 1910"."""
        axes, later, earlier = sample.axes, *map(sample.point_text, (self.x_to, self.x_from))
        if axes.counts_years(sample.x[0], sample.x[-1]):
            places = f"in {later} than in {earlier}"
        elif axes.dates:
            places = f"on {later} than on {earlier}"
        else:
            places = f"at {axes.x} = {later} than at {earlier}"
        return f"{self.size} {places}"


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
    # The rise or fall whose least size is largest; None if the band holds a flat line.
    lead: Change | None

    @classmethod
    def of(cls, band: Band) -> "Answers | None":
        """None for a refuted band, which is empty."""
        if band.refuted:
            return None
        band = band.shape or band
        x, lower, upper = (values[band.judged] for values in (band.x, band.lower, band.upper))
        return cls(
            _rises(x, lower, upper),
            _rises(x, -upper, -lower),
            _highest(x, lower, upper),
            _highest(x, -upper, -lower),
            (float(x[0]), float(x[-1])),
            _largest_change(x, lower, upper),
        )

    def by_kind(self) -> dict[str, list[Span]]:
        return {
            "rises": self.rises,
            "falls": self.falls,
            "peak": [self.peak],
            "trough": [self.trough],
        }

    def verdicts(self, band: Band, sample: Sample) -> dict[str, list[bool]]:
        """Whether each of `by_kind`, and the lead, holds for the sample's truth."""
        x = band.x[band.judged]
        truth = sample.truth_at(x)

        def change(span: Span) -> float:
            return float(np.diff(sample.truth_at(np.array(span)))[0])

        def within(span: Span) -> Array:
            return truth[(span[0] <= x) & (x <= span[1])]

        leads = [self.lead] if self.lead else []
        return {
            "lead": [c.low <= change((c.x_from, c.x_to)) <= c.high for c in leads],
            "rises": [change(span) > 0 for span in self.rises],
            "falls": [change(span) < 0 for span in self.falls],
            "peak": [bool(within(self.peak).max() == truth.max())],
            "trough": [bool(within(self.trough).min() == truth.min())],
        }

    def sentence(self, sample: Sample, doubt: str = "") -> str:
        """The lead, with any clause of `doubt`; or else with the peak and trough that it places."""
        name = "the curve" if sample.axes.y == "y" else sample.axes.y
        band = "band for the shape" if sample.subjects else "band"
        if not self.lead:
            return f"The {band} holds a flat line, so it shows no rise or fall in {name}."
        subject = "The curve" if sample.axes.y == "y" else name
        lead = f"{subject} is {self.lead.words(sample)}, if the {band} covers"
        if doubt:
            return f"{lead}; {doubt}."
        places = [
            f"{kind} lies between {sample.x_text(span[0])} and {sample.x_text(span[1])}"
            for kind, span in (("peak", self.peak), ("trough", self.trough))
            if self.is_placed(span)
        ]
        if not places:
            return f"{lead}."
        whole = self.extent[0] <= sample.x[0]
        its = "Its" if whole else f"From {sample.x_text(self.extent[0])} on, its"
        return f"{lead}. {its} {', and its '.join(places)}."

    def is_placed(self, span: Span) -> bool:
        """A highest point that may be at an end is no peak."""
        (start, end), (first, last) = span, self.extent
        return first < start and end < last and end - start <= _WIDEST_PLACE * (last - first)


def answer_sentence(answers: Answers | None, setup: Setup, sample: Sample) -> str:
    if answers is None:
        return "A refuted band gives no answers."
    if not answers.lead:
        return answers.sentence(sample)
    unsafe = setup.method.claim(sample).target is None
    caveat = " These intervals are not made to cover the whole curve." if unsafe else ""
    return answers.sentence(sample, _doubt(answers.lead, setup, sample)) + caveat


def _doubt(lead: Change, setup: Setup, sample: Sample) -> str:
    """Where the data leave ρ open: a clause with the least ρ at which the lead is lost."""
    source, method = setup.source, setup.method
    by_ties = sample.freedom.from_ties > 0.5 or sample.subjects
    if by_ties or sample.n > _LONGEST_TRIED or not isinstance(source, OwnData):
        return ""
    if not sample.correlation_estimated:
        return ""
    largest = source.observations.correlation.largest
    tried = [rho for rho in _CORRELATIONS_TRIED if sample.correlation < rho <= largest]

    def is_lost(rho: float) -> bool:
        told = replace(source, assume_correlation=rho)
        told.check(method)
        found = Answers.of(method.build_band(told.sample(method)))
        return not (found and (found.rises if lead.rises else found.falls))

    try:
        if tried and is_lost(tried[-1]):
            rho = tried[bisect_left(tried[:-1], True, key=is_lost)]
            return f"noise correlated by ρ = {rho:g} would erase that"
    except InputError:
        return "that rests on ρ = 0, as this band cannot allow for correlated noise"
    if _CORRELATIONS_TRIED[-1] not in tried:
        return ""
    return f"noise correlated by up to ρ = {tried[-1]:g} would not erase that"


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


def _largest_change(x: Array, lower: Array, upper: Array) -> Change | None:
    # For each point, the least rise from the best earlier point, and the least fall.
    sizes = np.stack([lower - np.minimum.accumulate(upper), np.maximum.accumulate(lower) - upper])
    falls, end = divmod(int(sizes.argmax()), len(x))
    if not sizes[falls, end] > 0:
        return None
    start = lower[:end].argmax() if falls else upper[:end].argmin()
    low, high = lower[end] - upper[start], upper[end] - lower[start]
    return Change(float(x[start]), float(x[end]), float(low), float(high))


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


def add_answers(
    figure: Figure, sample: Sample, band: Band, look: Look, reveal: bool, drawn: Band | None = None
) -> None:
    """The answers of `band`, marked on it as it is `drawn`. A wrong one gets a cross."""
    answers = Answers.of(band)
    if answers is None:
        return
    drawn = band.shape or drawn or band
    verdicts = answers.verdicts(band, sample) if reveal and sample.truth is not None else {}
    traces, wrong = [], []
    for kind, spans in answers.by_kind().items():
        mistaken = [s for s, right in zip(spans, verdicts.get(kind, ()), strict=False) if not right]
        wrong += mistaken
        if kind in _ARROWS and spans:
            traces += _along_centre(kind, spans, drawn, look)
        elif kind not in _ARROWS and (mistaken or answers.is_placed(spans[0])):
            traces += _bracket(kind, spans[0], drawn, look)
    if lead := answers.lead:
        traces += _lead_marks(lead, sample, drawn, look)
        wrong += [] if all(verdicts.get("lead", ())) else [(lead.x_to, lead.x_to)]
    if wrong:
        x = np.mean(wrong, axis=1)
        y = np.asarray(np.interp(x, drawn.x, drawn.centre))
        traces.append(crosses(x, y, look) | named("✕ wrong answer", "miss"))
    figure["data"] += traces
    low, high = figure["layout"]["yaxis"]["range"]
    room = _ROOM_FOR_WORDS * (high - low)
    figure["layout"]["yaxis"]["range"] = [low - room, high + room]


def _along_centre(kind: str, spans: list[Span], band: Band, look: Look) -> list[Trace]:
    """The centre in the answer's colour over each stretch, which ends in an arrowhead."""
    role, symbol = _ARROWS[kind]
    pieces = []
    for start, end in spans:
        inside = slice(np.searchsorted(band.x, start), np.searchsorted(band.x, end, "right"))
        columns = max(int(_COLUMNS * (end - start) / np.ptp(band.x)), 2)
        pieces += [np.array(thin(band.x[inside], band.centre[inside], columns)), _GAP]
    x, y = np.hstack(pieces)
    ends = np.array(spans)[:, 1]
    crowded = len(spans) > _MOST_LARGE_ARROWS
    heights, size = np.interp(ends, band.x, band.centre), 8 if crowded else 17
    line = polyline(x, y, look, role, kind, width=2.4 if crowded else 4.5)
    # The curve need not be monotone within a stretch.
    return [
        line | {"meta": {"role": role, "label": f"{kind} overall"}},
        dots(ends, heights, look, role, symbol=symbol, size=size, line=look.rim),
    ]


def _bracket(kind: str, span: Span, band: Band, look: Look) -> list[Trace]:
    """Where the peak can be, along the top of the band; or the trough, along its bottom."""
    inside = (span[0] <= band.x) & (band.x <= span[1])
    edge = band.upper if kind == "peak" else band.lower
    heights = np.where(np.isfinite(edge), edge, band.centre)[inside]
    y, side = (heights.max(), "top") if kind == "peak" else (heights.min(), "bottom")
    bar = unkeyed(stretch_bars([span], y, look, "draws", kind))
    bar["line"]["width"] /= 2
    return [bar, words_at(kind, float(np.mean(span)), y, look, "draws", f"{side} center")]


def _lead_marks(lead: Change, sample: Sample, band: Band, look: Look) -> list[Trace]:
    """Its two places, joined by a step that carries its size."""
    x = np.array([lead.x_from, lead.x_to])
    y = np.interp(x, band.x, band.centre)
    step = polyline(x[[0, 1, 1]], y[[0, 0, 1]], look, "ink", width=1.4, dash="dot")
    places = dots(x, y, look, "ink", "lead", symbol="circle-open", size=17)
    places["cliponaxis"] = False
    places["marker"]["line"] = {"width": 2 * look.scale}
    position = f"{'top' if lead.rises else 'bottom'} {roomy_side(sample, lead.x_to)}"
    return [step, unkeyed(places), words_at(lead.size, lead.x_to, y[0], look, "ink", position)]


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
