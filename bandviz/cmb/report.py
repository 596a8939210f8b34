"""The whole case study as a record and as text."""

from typing import Any

from bandviz.cmb import wording
from bandviz.cmb.options import CmbOptions
from bandviz.cmb.study import CaseStudy, PeakEntry, chosen_peaks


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
        [f"{study.spectrum.label}: {', '.join(wording.facts(study))}"],
        [wording.baryon_answer(study), wording.baryon_verdict(study, options.baryon)],
        [
            *([f"The centre peaks at {' and '.join(tops)}."] if tops else []),
            wording.peaks_answer(options.peak_bound, entry),
        ],
        _catalog_lines(options.peak_bound, study.catalog(options.peak_bound)),
        [wording.boxcar_answer(study.boxcar(options.box_width), options.box_width)],
        [
            f"{name}, distance {check.distance:.3f}. {check.verdict}"
            for name, check in study.checks.items()
        ],
        _notes(study),
    ]
    return "\n\n".join("\n".join(lines) for lines in sections)


def _notes(study: CaseStudy) -> list[str]:
    return [
        *filter(None, [wording.overlap_note(study)]),
        wording.claim(study),
        *wording.ASSUMPTIONS,
    ]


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
    def line(value: str, cells: list[str], ratio: str) -> str:
        return f"{value:>4}  " + "".join(f"{cell:<18}" for cell in cells) + ratio

    heads = [f"{name} {what}" for name in catalog[0].peaks for what in ("peak at ℓ", "height")]
    lines = [line("J" if bound == "terms" else "K", heads, "second/first")]
    for entry in catalog:
        say = (wording.peak_location, wording.peak_height)
        cells = [words(peak) for peak in entry.peaks.values() for words in say]
        lines.append(line(f"{entry.value:g}", cells, wording.ratio(entry)))
    return lines
