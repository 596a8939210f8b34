"""The power spectrum with the ball's centre, above a panel that answers the chosen question."""

import numpy as np

from bandviz.cmb.options import CmbOptions
from bandviz.cmb.spectrum import Spectrum
from bandviz.cmb.study import CaseStudy
from bandviz.figures.cmb_answers import ANSWERS
from bandviz.figures.look import Figure, Look, Trace
from bandviz.figures.marks import banner
from bandviz.figures.traces import curve, data_points, dots

# This range, in µK², holds every model; the noisiest multipoles would flatten the peaks.
_USUAL_RANGE = (-1200.0, 8400.0)
_BINS = 36
# The share of the plot's height that lies under the spectrum.
_SPECTRUM_FROM = 0.44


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
