"""What each question adds to the spectrum's figure: marks on it, and the panel below."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bandviz.arrays import Array
from bandviz.cmb.options import BARYON_SPAN, CmbOptions
from bandviz.cmb.study import CATALOG_VALUES, CaseStudy, chosen_peaks, model_curvatures
from bandviz.figures.ball import outline
from bandviz.figures.gauge import add_gauge
from bandviz.figures.look import Figure, Look, Trace
from bandviz.figures.traces import curve, named, ribbon
from bandviz.probes.linear import Span

_PANEL = [0, 0.28]
_PEAK_ROLES = {"first": "probe", "second": "draws"}


def baryon_answer(figure: Figure, study: CaseStudy, options: CmbOptions, look: Look) -> None:
    radius, distance = study.ball.radius, study.model_distance(options.baryon)
    role = "model" if distance <= radius else "miss"
    model = curve(study.overlap, study.model(options.baryon), look, role, "model", width=2.4)
    figure["data"] += [_concordance(study, look), model]
    add_gauge(figure["layout"], radius, distance, "model", "model", look)

    grid, distances = study.baryon_profile
    on = _panel(
        figure,
        2,
        look.axis("baryon density Ω<sub>b</sub>h²", range=list(BARYON_SPAN)),
        look.axis("distance", range=[0, 1.08 * max(distances.max(), radius)]),
    )
    figure["data"] += [
        curve(np.array(BARYON_SPAN), np.full(2, radius), look, "estimate", width=1.5) | on,
        curve(grid, distances, look, "model") | on,
        _markers([options.baryon], [distance], look, role, "circle" if role == "model" else "x")
        | on,
    ]
    _label(figure, on, "radius", BARYON_SPAN[1], radius, look, xanchor="right", yanchor="bottom")
    if study.baryon_interval:
        low, high = study.baryon_interval
        _shade(figure, on, low, high, look.colour("estimate", 0.14))
        text = f"<b>{low:.4f} to {high:.4f}</b>"
        _label(figure, on, text, (low + high) / 2, 1, look, yref="y2 domain", yanchor="top")


def peaks_answer(figure: Figure, study: CaseStudy, options: CmbOptions, look: Look) -> None:
    entry, catalog = chosen_peaks(options, study), study.catalog(options.peak_bound)
    figure["data"].append(_concordance(study, look))
    for name, peak in entry.peaks.items():
        if peak.refuted:
            continue
        (left, right), (low, high) = peak.location, peak.height
        role = _PEAK_ROLES[name]
        # Starting from a point closes the outline.
        x, top = np.array([left, left, right]), np.array([low, high, high])
        box = ribbon(x, np.full(3, low), top, look, role, f"{name} peak")
        figure["data"].append(box | {"line": look.line(role, 1.5)})
        if peak.unconstrained:
            main, middle = {"xaxis": "x", "yaxis": "y"}, (left + right) / 2
            _label(figure, main, "ℓ unconstrained", middle, low, look, role, yanchor="top")

    # The chosen entry comes last.
    entries = [*catalog, entry]
    locations, heights = {}, {}
    for name in entry.peaks:
        locations[_PEAK_ROLES[name]] = [each.peaks[name].location for each in entries]
        heights[_PEAK_ROLES[name]] = [each.peaks[name].height for each in entries]
    columns: list[tuple[str, list[float], dict[str, list[Span]]]] = [
        ("location ℓ", [50, 700], locations),
        ("height (µK²)", [0, 12_000], heights),
        ("second / first", [0, 2.5], {"muted": [each.ratio for each in entries]}),
    ]
    values = np.array([each.value for each in entries], dtype=float)
    for column, (title, y_range, intervals) in enumerate(columns):
        x_axis = _assumption_axis(options.peak_bound, look, [0.37 * column, 0.37 * column + 0.26])
        on = _panel(figure, 2 + column, x_axis, look.axis(range=y_range, tickformat="~s", nticks=4))
        paper = {"xref": f"{on['xaxis']} domain", "yref": f"{on['yaxis']} domain"}
        _label(figure, on, title, 0.5, 1, look, "muted", yanchor="bottom", **paper)
        if options.peak_bound == "curvature":
            edges = np.repeat(y_range, 2).reshape(2, 2)
            words = "" if column else "K of the models"
            strip = ribbon(np.array(model_curvatures()), edges[0], edges[1], look, "model", words)
            figure["data"].append(strip | on | {"line": {"width": 0}})
        for role, ends in intervals.items():
            # Side by side, since the two peaks' heights may overlap.
            x = values * {"probe": 0.96, "draws": 1.04}.get(role, 1)
            figure["data"] += [
                _bars(x[:-1], ends[:-1], look, role, width=3, opacity=0.45) | on,
                _bars(x[-1:], ends[-1:], look, role, width=6) | on,
            ]
        refuted = [e.value for e in entries if any(peak.refuted for peak in e.peaks.values())]
        if refuted:
            crosses = _markers(refuted, [y_range[0]] * len(refuted), look, "miss", "x", 9)
            figure["data"].append(crosses | on | named("" if column else "✕ refuted", "miss"))


def _assumption_axis(bound: str, look: Look, domain: list[float]) -> Trace:
    values = CATALOG_VALUES[bound]
    return look.axis(
        "cosines J" if bound == "terms" else "curvature K",
        type="log",
        range=np.log10([values[0] / 1.2, values[-1] * 1.2]).tolist(),
        tickvals=np.geomspace(values[0], values[-1], 3).round(1).tolist(),
        tickangle=0,
        domain=domain,
    )


def boxcar_answer(figure: Figure, study: CaseStudy, options: CmbOptions, look: Look) -> None:
    boxcar, ell = study.boxcar(options.box_width), study.ball.x
    figure["data"].append(_concordance(study, look))
    on = _panel(
        figure,
        2,
        look.axis("middle of the box, ℓ", matches="x", fixedrange=False),
        look.axis(
            "box / model", type="log", range=[-1.5, 1.7], tickvals=[0.1, 1, 10], ticksuffix="×"
        ),
    )
    whole = curve(np.array([0, ell[-1]]), np.ones(2), look, "model", width=1.2, dash="dash")
    figure["data"] += [whole | on, curve(boxcar.x, boxcar.height, look, "probe") | on]
    if not len(boxcar.x):
        return
    best = boxcar.height.argmin()
    middle, share = boxcar.x[best], boxcar.height[best]
    held = slice(boxcar.first[best], boxcar.stop[best])
    x, base = ell[held], study.ball.centre[held]
    top = base + share * np.interp(middle, study.overlap, study.model())
    path = [(x[0], base[0]), *zip(x, top, strict=True), (x[-1], base[-1])]
    figure["data"] += [
        outline(path, look, "tallest box in the ball", width=2.4),
        _markers([middle], [share], look, "probe") | on,
    ]


def models_answer(figure: Figure, study: CaseStudy, options: CmbOptions, look: Look) -> None:
    checks, radius = study.checks, study.ball.radius
    roles = dict(zip(checks, ("model", "probe", "draws"), strict=True))
    reach = 1.1 * max(radius, *(check.distance for check in checks.values()))
    on = _panel(
        figure,
        2,
        look.axis("distance from the centre to the nearest such curve", range=[0, reach]),
        look.axis(range=[len(checks) - 0.5, -0.5], visible=False),
    )
    _shade(figure, on, 0, radius, look.colour("estimate", 0.14))
    _label(figure, on, "the ball", 0, 1, look, yref="y2 domain", xanchor="left", yanchor="bottom")
    for row, (name, check) in enumerate(checks.items()):
        role, at = roles[name], check.distance
        ell = study.ball.x[: len(check.nearest)]
        figure["data"] += [
            curve(ell, check.nearest, look, role, name, dash="dash"),
            _markers([at], [row], look, *(("miss", "x") if check.rejected else (role,))) | on,
        ]
        text = f"{name}: <b>{'rejected' if check.rejected else 'not rejected'}</b>"
        side, shift = ("right", -10) if at > reach / 2 else ("left", 10)
        _label(figure, on, text, at, row, look, role, xanchor=side, xshift=shift * look.scale)


ANSWERS = {
    "baryon": baryon_answer,
    "peaks": peaks_answer,
    "boxcar": boxcar_answer,
    "models": models_answer,
}


def _concordance(study: CaseStudy, look: Look) -> Trace:
    return curve(study.overlap, study.model(), look, "model", "concordance", width=1.5, dash="dash")


def _panel(figure: Figure, number: int, x_axis: Trace, y_axis: Trace) -> Trace:
    """Add a pair of axes below the spectrum; the result puts a trace on them."""
    figure["layout"][f"xaxis{number}"] = {"anchor": f"y{number}", "fixedrange": True} | x_axis
    below = {"anchor": f"x{number}", "domain": _PANEL, "fixedrange": True}
    figure["layout"][f"yaxis{number}"] = y_axis | below
    return {"xaxis": f"x{number}", "yaxis": f"y{number}"}


def _markers(
    x: Sequence[float],
    y: Sequence[float],
    look: Look,
    role: str,
    symbol: str = "circle",
    size: float = 12,
) -> Trace:
    marker = {"color": look.colour(role), "size": size * look.scale, "symbol": symbol}
    trace = {"type": "scatter", "mode": "markers", "x": list(x), "y": list(y), "marker": marker}
    return trace | {"cliponaxis": False}


def _bars(x: Array, ends: list[Span], look: Look, role: str, **line: Any) -> Trace:
    """Upright intervals (len(x), 2). An infinite one runs off the panel, and NaN leaves a gap."""
    y = np.pad(np.clip(ends, -1e6, 1e6), ((0, 0), (0, 1)), constant_values=np.nan)
    return curve(np.repeat(x, 3), y.ravel(), look, role, **line)


def _shade(figure: Figure, on: Trace, left: float, right: float, colour: str) -> None:
    figure["layout"]["shapes"].append(
        {"type": "rect", "xref": on["xaxis"], "yref": f"{on['yaxis']} domain", "layer": "below"}
        | {"x0": left, "x1": right, "y0": 0, "y1": 1, "fillcolor": colour, "line": {"width": 0}}
    )


def _label(
    figure: Figure,
    on: Trace,
    text: str,
    x: float,
    y: float,
    look: Look,
    role: str = "estimate",
    **more: Any,
) -> None:
    place = {"xref": on["xaxis"], "yref": on["yaxis"], "x": x, "y": y}
    figure["layout"]["annotations"].append(
        {"text": text, "showarrow": False, "font": look.font(role)} | place | more
    )
