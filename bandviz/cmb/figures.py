"""The power spectrum with the ball's centre, above a panel that answers the chosen question."""

from typing import Any

import numpy as np

from bandviz.arrays import Array
from bandviz.cmb.options import BARYON_SPAN, CmbOptions
from bandviz.cmb.spectrum import Spectrum
from bandviz.cmb.study import CATALOG_VALUES, CaseStudy, chosen_peaks, model_curvatures
from bandviz.plotting.look import Figure, Look, Trace
from bandviz.plotting.marks import Mark, add_gauge, banner, label, shade
from bandviz.plotting.traces import curve, data_points, dots, level_line, ribbon
from bandviz.probes.figures import outline
from bandviz.probes.linear import Span

# This range, in µK², holds every model; the noisiest multipoles would flatten the peaks.
_USUAL_RANGE = (-1200.0, 8400.0)
_BINS = 36
# The share of the plot's height that lies under the spectrum.
_SPECTRUM_FROM = 0.44

_PANEL = [0, 0.28]
_PEAK_ROLES = {"first": "probe", "second": "draws"}


def cmb_figure(study: CaseStudy, options: CmbOptions, look: Look) -> Figure:
    spectrum = study.spectrum
    ell, y_range = spectrum.ell, power_range(spectrum)
    # In large type a title would run into the panel below.
    short = {"title": None, "tickprefix": "ℓ = ", "showtickprefix": "first"} if look.large else {}
    layout = look.layout(
        xaxis=look.axis("multipole ℓ", range=[0, 1.02 * ell[-1]]) | short,
        yaxis=look.axis(
            "D<sub>ℓ</sub> (µK²)", range=list(y_range), domain=[_SPECTRUM_FROM, 1], tickformat="d"
        ),
    )
    layout["margin"]["l"] = 60 * look.scale
    if spectrum.simulated:
        corner = {"x": 0.995, "xanchor": "right", "y": 0.995, "borderpad": 3}
        layout["annotations"].append(banner("<b>simulated</b>", look, "ink") | corner)
    points = data_points(ell, spectrum.power, look, y_range) | {"opacity": 0.55}
    error = curve(ell, spectrum.errors, look, "data", "error of one ℓ", width=1.2, dash="dot")
    figure: Figure = {"data": [points, error, _binned(spectrum, look)], "layout": layout}
    figure["data"].append(curve(ell, study.ball.centre, look, "estimate", "centre", width=2.8))
    ANSWERS[options.question](figure, study, options, look)
    # While a lesson asks for a prediction, this much of the plot's foot is covered.
    top, foot = layout["margin"]["t"], layout["margin"]["b"]
    labels = 27 if look.large else 42
    height = f"calc({_SPECTRUM_FROM} * (100% - {top + foot}px) + {foot - labels}px)"
    layout["meta"] = {"answerHeight": height}
    return figure


def power_range(spectrum: Spectrum) -> tuple[float, float]:
    """The usual range, stretched if it would hide most of the spectrum."""
    low, high = np.quantile(spectrum.power, [0.2, 0.8])
    return float(min(_USUAL_RANGE[0], 1.5 * low)), float(max(_USUAL_RANGE[1], 1.5 * high))


def _binned(spectrum: Spectrum, look: Look) -> Trace:
    ell, power, errors = spectrum.binned(np.ceil(spectrum.ell[-1] / (_BINS - 0.5)))
    ink = look.colour("ink", 0.8)
    whiskers = {"array": errors, "color": ink, "thickness": 1.2 * look.scale, "width": 0}
    means = dots(ell, power, look, "truth", "binned ± error", color=ink, size=4.5)
    return means | {"error_y": whiskers}


class _Panel:
    """A further pair of axes, below the spectrum."""

    def __init__(self, figure: Figure, x_axis: Trace, y_axis: Trace, number: int = 2) -> None:
        self.figure, self.x, self.y = figure, f"x{number}", f"y{number}"
        below = {"anchor": self.x, "domain": _PANEL, "fixedrange": True}
        figure["layout"][f"xaxis{number}"] = {"anchor": self.y, "fixedrange": True} | x_axis
        figure["layout"][f"yaxis{number}"] = y_axis | below

    def draw(self, *traces: Trace) -> None:
        self.figure["data"] += [trace | {"xaxis": self.x, "yaxis": self.y} for trace in traces]

    def write(self, words: Mark) -> None:
        self.figure["layout"]["annotations"].append({"xref": self.x, "yref": self.y} | words)

    def tint(self, left: float, right: float, look: Look) -> None:
        """Shade the stretch that lies in the ball."""
        place = {"xref": self.x, "yref": f"{self.y} domain"}
        self.figure["layout"]["shapes"].append(
            shade(left, right, look.colour("estimate", 0.14)) | place
        )


def _point(x: float, y: float, look: Look, role: str) -> Trace:
    symbol = "x" if role == "miss" else "circle"
    return dots([x], [y], look, role, symbol=symbol, size=12) | {"cliponaxis": False}


def _bars(x: Array, ends: list[Span], look: Look, role: str, **line: Any) -> Trace:
    """Upright intervals (len(x), 2). An infinite one runs off the panel, and NaN leaves a gap."""
    y = np.pad(np.clip(ends, -1e6, 1e6), ((0, 0), (0, 1)), constant_values=np.nan)
    return curve(np.repeat(x, 3), y.ravel(), look, role, **line)


def _concordance(study: CaseStudy, look: Look) -> Trace:
    return curve(study.overlap, study.model(), look, "model", "concordance", width=1.5, dash="dash")


def baryon_answer(figure: Figure, study: CaseStudy, options: CmbOptions, look: Look) -> None:
    radius, distance = study.ball.radius, study.model_distance(options.baryon)
    role = "model" if distance <= radius else "miss"
    model = curve(study.overlap, study.model(options.baryon), look, role, "model", width=2.4)
    figure["data"] += [_concordance(study, look), model]
    add_gauge(figure["layout"], radius, distance, "model", "model", look)

    grid, distances = study.baryon_profile
    x_axis = look.axis("baryon density Ω<sub>b</sub>h²", range=list(BARYON_SPAN))
    y_axis = look.axis("distance", range=[0, 1.08 * max(distances.max(), radius)])
    panel = _Panel(figure, x_axis, y_axis)
    panel.draw(
        level_line(list(BARYON_SPAN), radius, look, "estimate", width=1.5),
        curve(grid, distances, look, "model"),
        _point(options.baryon, distance, look, role),
    )
    corner = {"xanchor": "right", "yanchor": "bottom"}
    panel.write(label("radius", BARYON_SPAN[1], radius, look, "estimate") | corner)
    if study.baryon_interval:
        low, high = study.baryon_interval
        panel.tint(low, high, look)
        text = f"<b>{low:.4f} to {high:.4f}</b>"
        panel.write(
            label(text, (low + high) / 2, 1, look, "estimate", yref="y2 domain", yanchor="top")
        )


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
            note = label(
                "reaches the window's edge", (left + right) / 2, low, look, role, yanchor="top"
            )
            figure["layout"]["annotations"].append(note)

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
    columns, width = (columns, 0.26) if options.peak_heights else (columns[:1], 1)
    for column, (title, y_range, intervals) in enumerate(columns):
        x_axis = _assumption_axis(options.peak_bound, look, [0.37 * column, 0.37 * column + width])
        y_axis = look.axis(range=y_range, tickformat="~s", nticks=4)
        panel = _Panel(figure, x_axis, y_axis, 2 + column)
        paper = {"xref": f"{panel.x} domain", "yref": f"{panel.y} domain"}
        panel.write(label(title, 0.5, 1, look, yanchor="bottom") | paper)
        if options.peak_bound == "curvature":
            edges = np.repeat(y_range, 2).reshape(2, 2)
            words = "" if column else "K of the models"
            strip = ribbon(np.array(model_curvatures()), edges[0], edges[1], look, "model", words)
            panel.draw(strip | {"line": {"width": 0}})
        for role, ends in intervals.items():
            # The bars stand side by side, since the two peaks' heights may overlap.
            x = values * {"probe": 0.96, "draws": 1.04}.get(role, 1)
            panel.draw(_bars(x[:-1], ends[:-1], look, role, width=3, opacity=0.45))
            panel.draw(_bars(x[-1:], ends[-1:], look, role, width=6))
        refuted = [e.value for e in entries if any(peak.refuted for peak in e.peaks.values())]
        if refuted:
            floor, words = [y_range[0]] * len(refuted), "" if column else "✕ refuted"
            panel.draw(
                dots(refuted, floor, look, "miss", words, symbol="x") | {"cliponaxis": False}
            )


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
    x_axis = look.axis("middle of the box, ℓ", matches="x", fixedrange=False)
    ticks = {"tickvals": [0.1, 1, 10], "ticksuffix": "×"}
    panel = _Panel(figure, x_axis, look.axis("box / model", type="log", range=[-1.5, 1.7]) | ticks)
    whole = level_line([0, ell[-1]], 1, look, "model", width=1.2, dash="dash")
    panel.draw(whole, curve(boxcar.x, boxcar.height, look, "probe"))
    if not len(boxcar.x):
        return
    best = boxcar.height.argmin()
    middle, share = boxcar.x[best], boxcar.height[best]
    held = slice(boxcar.first[best], boxcar.stop[best])
    x, base = ell[held], study.ball.centre[held]
    top = base + share * np.interp(middle, study.overlap, study.model())
    path = [(x[0], base[0]), *zip(x, top, strict=True), (x[-1], base[-1])]
    figure["data"].append(outline(path, look, "tallest box in the ball"))
    panel.draw(_point(middle, share, look, "probe"))


def models_answer(figure: Figure, study: CaseStudy, options: CmbOptions, look: Look) -> None:
    checks, radius = study.checks, study.ball.radius
    roles = dict(zip(checks, ("model", "probe", "draws"), strict=True))
    reach = 1.1 * max(radius, *(check.distance for check in checks.values()))
    x_axis = look.axis("distance from the centre to the nearest such curve", range=[0, reach])
    panel = _Panel(figure, x_axis, look.axis(range=[len(checks) - 0.5, -0.5], visible=False))
    panel.tint(0, radius, look)
    corner = {"yref": "y2 domain", "xanchor": "left", "yanchor": "bottom"}
    panel.write(label("the ball", 0, 1, look, "estimate") | corner)
    for row, (name, check) in enumerate(checks.items()):
        role, at = roles[name], check.distance
        ell = study.ball.x[: len(check.nearest)]
        figure["data"].append(curve(ell, check.nearest, look, role, name, dash="dash"))
        panel.draw(_point(at, row, look, "miss" if check.rejected else role))
        text = f"{name}: <b>{'rejected' if check.rejected else 'not rejected'}</b>"
        side, shift = ("right", -10) if at > reach / 2 else ("left", 10)
        panel.write(label(text, at, row, look, role, xanchor=side, xshift=shift * look.scale))


ANSWERS = {
    "baryon": baryon_answer,
    "peaks": peaks_answer,
    "boxcar": boxcar_answer,
    "models": models_answer,
}
