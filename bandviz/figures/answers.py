"""The strip under a plot that shows where the curve rises, falls, peaks and bottoms out."""

import numpy as np

from bandviz.figures.look import Figure, Look, Trace
from bandviz.figures.traces import dots, polyline
from bandviz.model.sample import Sample
from bandviz.probes.answers import Answers
from bandviz.probes.linear import Span
from bandviz.sets.results import Band

_STRIP = 0.19
_ROLES = {"rises": "model", "falls": "probe", "peak": "draws", "trough": "draws"}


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


def add_lower_panel(figure: Figure, traces: list[Trace], share: float, axis: Trace) -> None:
    """A second y axis that takes a `share` of the height, over the same x."""
    figure["data"] += [trace | {"yaxis": "y2"} for trace in traces]
    layout = figure["layout"]
    layout["xaxis"]["anchor"] = "y2"
    layout["yaxis"]["domain"] = [share + 0.03, 1]
    layout["yaxis2"] = axis | {"domain": [0, share], "fixedrange": True}
