"""The choice of c."""

import numpy as np

from bandviz.analysis.diagnostics.scale import ScaleChoice
from bandviz.figures.charts import bars, key_entry, log_axis
from bandviz.figures.look import Figure, Look
from bandviz.figures.marks import guide
from bandviz.figures.traces import curve, dots
from bandviz.priors.empirical import RULES

_ROLES = {"likelihood": "estimate", "risk": "probe"}
# A criterion is drawn up to this much above its least value: on the likelihood's scale, far
# beyond anything plausible.
_CRITERION_SHOWN = 40


def scale_figures(panel: ScaleChoice, look: Look) -> list[Figure]:
    criteria, parts, spread, oracles = [], [], [], []
    for method in RULES:
        rule, role = panel.rule(method), _ROLES[method]
        criteria += [
            curve(panel.c, rule.criterion - rule.criterion.min(), look, role, method),
            dots([rule.estimate], [0], look, role),
        ]
        parts += [
            curve(panel.c, rule.d1, look, role),
            curve(panel.c, rule.d2, look, role, dash="dot"),
        ]
        spread.append(bars(panel.edges, panel.shares(method), look, role))
        oracles += [guide("x", rule.oracle, look, role)] if rule.oracle else []

    parts += [key_entry("D₁", look, dash="solid"), key_entry("D₂", look, dash="dot")]
    parts.append(key_entry("oracle c̃", look, dash="dash"))
    spread.append(key_entry("ĉ over the replicates", look))
    variance = np.concatenate([panel.rule(method).d2 for method in RULES])
    top = _CRITERION_SHOWN
    charts = [
        (criteria, look.axis("criterion", range=[-0.08 * top, top])),
        (
            parts,
            log_axis(look, "", max(variance.min(), variance.max() / 1e3), 3 * variance.max(), 4),
        ),
        (spread, look.axis(tickformat=".0%", rangemode="tozero")),
    ]
    fixed_c = (
        [] if isinstance(panel.given_c, str) else [guide("x", panel.given_c, look, "ink", "c")]
    )
    xaxis = log_axis(look, "c", panel.edges[0], panel.edges[-1], 4)
    return [
        {"data": traces, "layout": look.layout(xaxis=xaxis, yaxis=yaxis, shapes=oracles + fixed_c)}
        for traces, yaxis in charts
    ]
