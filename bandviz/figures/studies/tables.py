"""The talk's coverages beside ours."""

import numpy as np

from bandviz.analysis.published import LEVEL, ROWS
from bandviz.analysis.studies.tables import TalkTables
from bandviz.figures.charts import percent_axis, whiskers
from bandviz.figures.look import Figure, Look
from bandviz.figures.marks import guide
from bandviz.figures.traces import dots


def table_figures(study: TalkTables, look: Look) -> list[Figure]:
    places = np.arange(len(ROWS), 0, -1.0)
    results = study.results()
    rate = np.array([result.rate if result else np.nan for result in results])
    ours = dots(rate, places, look, "estimate", "ours")
    traces = [
        dots([row.coverage for row in ROWS], places, look, "probe", "the talk", symbol="diamond"),
        ours | {"error_x": whiskers(results, look, "estimate")},
    ]
    names = [f"{row.method.split()[0]}, {row.table}, {row.truth}" for row in ROWS]
    lowest = min([0.86, *(result.interval[0] for _, result in study.counted())])
    layout = look.layout(
        xaxis=percent_axis(look, "coverage", low=lowest),
        yaxis=look.axis(tickvals=places, ticktext=names, range=[0.4, len(ROWS) + 0.6]),
        shapes=[guide("x", LEVEL, look)],
    )
    layout["margin"]["l"] = 180 * look.scale
    return [{"data": traces, "layout": layout}]
