"""Coverage and size along a sweep."""

from typing import Any

import numpy as np

from bandviz.analysis.studies.rates import has_log_factor
from bandviz.analysis.studies.study import SIZE_NAMES
from bandviz.analysis.studies.sweep import Sweep
from bandviz.figures.charts import log_axis, percent_axis, whiskers
from bandviz.figures.look import Figure, Look, Trace
from bandviz.figures.traces import curve, dots

_THEORY_ROLES = ("model", "probe")


def sweep_figures(study: Sweep, look: Look) -> list[Figure]:
    counted = study.counted()
    values = np.array(study.counted_values(), dtype=float)
    results = [result for _, result in counted]
    rates = np.array([result.rate for result in results])
    targets = np.array([cell.claim.target for cell, _ in counted], dtype=float)
    sizes = np.array([result.mean_size for result in results])
    sizes[np.isinf(sizes) | (sizes == 0)] = np.nan
    size_name = SIZE_NAMES[study.cells[0].method.shape]

    def joined(y: Any, name: str) -> Trace:
        line = {"mode": "lines+markers", "line": look.line("estimate")}
        return dots(values, y, look, "estimate", name, size=7) | line

    coverage = [joined(rates, "coverage") | {"error_y": whiskers(results, look, "estimate")}]
    if np.isfinite(targets).any():
        coverage.insert(0, curve(values, targets, look, "ink", "target", width=1.2, dash="dash"))

    size, size_axis = [joined(sizes, size_name)], look.axis(size_name, rangemode="tozero")
    if study.sweep == "n" and (sizes > 0).any():
        for rate, role in zip(study.rates(), _THEORY_ROLES, strict=False):
            name = ("√log n × " if has_log_factor(study.setup.method) else "") + rate.label
            size.append(curve(*study.rate_curve(rate), look, role, name, dash="dash"))
        drawn = np.concatenate([trace["y"] for trace in size])
        drawn = drawn[drawn > 0]
        size_axis = log_axis(look, size_name, drawn.min() / 1.15, drawn.max() * 1.15)

    xaxis = _setting_axis(study, look)
    charts = (coverage, percent_axis(look, "coverage")), (size, size_axis)
    return [{"data": data, "layout": look.layout(xaxis=xaxis, yaxis=y)} for data, y in charts]


def _setting_axis(study: Sweep, look: Look) -> dict[str, Any]:
    """Over every value, so that it stands still while the cells fill in."""
    first, last = study.values[0], study.values[-1]
    if study.setting.log and study.values[0] > 0:
        return log_axis(look, study.setting.label, first / 1.2, last * 1.2, ticks=6)
    pad = 0.04 * (last - first) or 0.1
    return look.axis(study.setting.label, range=[first - pad, last + pad])
