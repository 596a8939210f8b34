"""The case study's answers in words, for the page and the command line alike."""

from math import isfinite, isnan
from typing import Any

from bandviz.cmb.options import BARYON_SPAN, CmbOptions
from bandviz.cmb.spectrum import LAST_MULTIPOLE
from bandviz.cmb.study import WINDOWS, CaseStudy, PeakEntry, chosen_peaks
from bandviz.probes.linear import Boxcar
from bandviz.probes.peaks import Peak
from bandviz.wording import percent

ASSUMPTIONS = (
    "Errors are taken as independent, Gaussian and as published; WMAP's are slightly correlated.",
    "The baryon probe varies one parameter. Total matter, flatness and the rest stay at WMAP's "
    "first-year fit.",
)


def facts(study: CaseStudy) -> list[str]:
    spectrum, ball = study.spectrum, study.ball
    dropped = [f"rows left out: {spectrum.rows_dropped:,}"] if spectrum.rows_dropped else []
    errors = [f"errors from {spectrum.error_column}"] if spectrum.error_column else []
    credit = [f"data: {spectrum.credit}"] if spectrum.credit else []
    return [
        f"{len(ball.x):,} multipoles",
        *dropped,
        *errors,
        f"{ball.terms} terms",
        f"radius {ball.radius:.3f} (squared {ball.radius**2:.3f})",
        *credit,
    ]


def claim(study: CaseStudy) -> str:
    return (
        "The ball holds the true spectrum at these multipoles, in root-mean-square units of the "
        f"errors, with probability tending to {percent(study.level)}. All answers then hold, "
        "those on peaks if their assumption does."
    )


def overlap_note(study: CaseStudy) -> str:
    """Empty unless the spectrum runs past the table of models."""
    if len(study.overlap) == len(study.ball.x):
        return ""
    return (
        f"The spectrum runs to ℓ = {study.ball.x[-1]:,.0f} and the models to {LAST_MULTIPOLE:,}, "
        "so they are compared on the overlap."
    )


def baryon_answer(study: CaseStudy) -> str:
    if study.baryon_interval is None:
        return "The ball holds no model with a baryon density from {} to {}.".format(*BARYON_SPAN)
    low, high = study.baryon_interval
    text = f"The ball holds the models with a baryon density from {low:.4f} to {high:.4f}"
    text += ", the rest fixed."
    if low <= BARYON_SPAN[0] or high >= BARYON_SPAN[1]:
        return f"{text} That reaches the end of the table, so the range may be wider."
    return text


def baryon_verdict(study: CaseStudy, baryon: float) -> str:
    distance, radius = study.model_distance(baryon), study.ball.radius
    verdict = "inside the ball" if distance <= radius else "outside the ball, so it is rejected"
    return f"The model at {baryon:g} lies at distance {distance:.3f}: {verdict}."


def peak_assumption(bound: str, value: float) -> str:
    if bound == "terms":
        return f"If the spectrum is a sum of {value:g} cosines"
    return f"If the curvature is at most {value:g} µK² around each peak"


def peak_location(peak: Peak) -> str:
    return "refuted" if peak.refuted else peak.place("{:.0f}".format)


def peak_height(peak: Peak) -> str:
    return "refuted" if peak.refuted else "{:,.0f} to {:,.0f}".format(*peak.height)


def ratio(entry: PeakEntry) -> str:
    low, high = entry.ratio
    if isnan(low):
        return "none"
    return f"{low:.2f} to {high:.2f}" if isfinite(low) else "any, as the first may be 0"


def peaks_answer(bound: str, entry: PeakEntry) -> str:
    parts = [_peak_clause(name, entry.peaks.get(name)) for name in WINDOWS]
    if not isnan(entry.ratio[0]):
        parts.append(f"second over first, {ratio(entry)}")
    return f"{peak_assumption(bound, entry.value)}: {'; '.join(parts)}."


def peak_places(bound: str, entry: PeakEntry) -> str:
    """The short form of `peaks_answer`, without the heights."""
    parts = [_peak_clause(name, entry.peaks.get(name), with_height=False) for name in WINDOWS]
    return f"{peak_assumption(bound, entry.value)}: {'; '.join(parts)}."


def _peak_clause(name: str, peak: Peak | None, with_height: bool = True) -> str:
    if peak is None:
        low, high = WINDOWS[name]
        return f"too few multipoles from ℓ = {low:g} to {high:g} for a {name} peak"
    if peak.refuted:
        return f"the data refute that for the {name} peak"
    place = f"{name} peak at ℓ = {peak_location(peak)}"
    return f"{place}, height {peak_height(peak)} µK²" if with_height else place


def boxcar_answer(boxcar: Boxcar, width: float) -> str:
    if not len(boxcar.x):
        return f"A box {width:g} multipoles wide does not fit on this spectrum: narrow it."
    best, worst = boxcar.height.argmin(), boxcar.height.argmax()
    return (
        f"A box {width:g} multipoles wide, added to the centre, stays in the ball up to "
        f"{boxcar.height[best]:.0%} of the concordance model at ℓ = {boxcar.x[best]:.0f}, where "
        f"the data say most, and up to {boxcar.height[worst]:,.0%} at ℓ = {boxcar.x[worst]:.0f}."
    )


def models_answer(study: CaseStudy) -> str:
    rejected = [name for name, check in study.checks.items() if check.rejected]
    kept = [name for name in study.checks if name not in rejected]
    parts = [f"Rejected: {', '.join(rejected)}."] if rejected else []
    if any(not study.checks[name].exact for name in rejected):
        parts.append("The centre turns often, so a nearer curve may have been missed.")
    if kept:
        parts.append(f"Not rejected, which is no confirmation: {', '.join(kept)}.")
    return " ".join(parts)


def study_record(study: CaseStudy, options: CmbOptions) -> dict[str, Any]:
    spectrum, ball = study.spectrum, study.ball
    entry, boxcar = chosen_peaks(options, study), study.boxcar(options.box_width)
    return {
        "spectrum": spectrum.label,
        "simulated": spectrum.simulated,
        "credit": spectrum.credit or None,
        "rows_used": len(ball.x),
        "rows_dropped": spectrum.rows_dropped,
        "error_column": spectrum.error_column or None,
        "overlap": [study.overlap[0], study.overlap[-1]],
        "terms": ball.terms,
        "radius": ball.radius,
        **_entry_record(options.peak_bound, entry),
        "baryon": study.baryon_interval,
        "baryon_distance": study.model_distance(options.baryon),
        "checks": {
            name: {"distance": check.distance, "rejected": check.rejected}
            for name, check in study.checks.items()
        },
        "catalog": [
            _entry_record(options.peak_bound, e) for e in study.catalog(options.peak_bound)
        ],
        "boxcar": {"width": options.box_width, "l": boxcar.x, "relative_height": boxcar.height},
        "notes": _notes(study),
    }


def study_text(study: CaseStudy, options: CmbOptions) -> str:
    entry = chosen_peaks(options, study)
    tops = [
        f"ℓ = {peak.centre_location:g} ({peak.centre_height:,.0f} µK²)"
        for peak in entry.peaks.values()
    ]
    sections = [
        [f"{study.spectrum.label}: {', '.join(facts(study))}"],
        [baryon_answer(study), baryon_verdict(study, options.baryon)],
        [
            *([f"The centre peaks at {' and '.join(tops)}."] if tops else []),
            peaks_answer(options.peak_bound, entry),
        ],
        _catalog_lines(options.peak_bound, study.catalog(options.peak_bound)),
        [boxcar_answer(study.boxcar(options.box_width), options.box_width)],
        [
            f"{name}, distance {check.distance:.3f}. {check.verdict}"
            for name, check in study.checks.items()
        ],
        _notes(study),
    ]
    return "\n\n".join("\n".join(lines) for lines in sections)


def _notes(study: CaseStudy) -> list[str]:
    return [note for note in (overlap_note(study), claim(study), *ASSUMPTIONS) if note]


def _entry_record(bound: str, entry: PeakEntry) -> dict[str, Any]:
    peaks = [
        {
            "location": peak.centre_location,
            "height": peak.centre_height,
            "window": peak.window,
            "location_interval": None if peak.refuted else peak.location,
            "height_interval": None if peak.refuted else peak.height,
            "unconstrained": peak.unconstrained,
            "refuted": peak.refuted,
        }
        for peak in entry.peaks.values()
    ]
    return {"assumption": {bound: entry.value}, "peaks": peaks, "height_ratio": entry.ratio}


def _catalog_lines(bound: str, catalog: list[PeakEntry]) -> list[str]:
    def line(value: str, cells: list[str], last: str) -> str:
        return f"{value:>4}  " + "".join(f"{cell:<18}" for cell in cells) + last

    heads = [f"{name} {what}" for name in catalog[0].peaks for what in ("peak at ℓ", "height")]
    lines = [line("J" if bound == "terms" else "K", heads, "second/first")]
    for entry in catalog:
        say = (peak_location, peak_height)
        cells = [words(peak) for peak in entry.peaks.values() for words in say]
        lines.append(line(f"{entry.value:g}", cells, ratio(entry)))
    return lines
