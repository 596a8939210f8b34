"""Settings of the cosmic microwave background case study."""

from bandviz.model.parameters import LEVEL, REPLICATE, SEED
from bandviz.sets.balls.base import RADIUS
from bandviz.settings.configurable import Configurable
from bandviz.settings.kinds import Choice, Number, Switch, acts_if

# Ω_b h² of WMAP's first-year best fit, and the span of the table of models.
CONCORDANCE_BARYON = 0.02238
BARYON_SPAN = (0.008, 0.044)


class CmbOptions(Configurable):
    level: float = LEVEL
    radius: str = RADIUS
    seed: int = SEED
    replicate: int = REPLICATE
    spectrum: str = Choice(
        "Spectrum",
        "Which power spectrum to study. Choosing one of WMAP's never downloads it.",
        {
            "simulated": "Simulated",
            "wmap1": "WMAP, first year",
            "wmap9": "WMAP, nine years",
            "file": "Your file",
        },
    ).default("simulated")
    question: str = Choice(
        "Ask the ball",
        "What to ask of the spectrum's confidence ball.",
        {
            "baryon": "How many baryons?",
            "peaks": "Where are the peaks?",
            "boxcar": "What bump could hide?",
            "models": "Which models fit?",
        },
        display_only=True,
    ).default("baryon")
    baryon: float = Number(
        "Baryon density",
        "How much ordinary matter, Ωh², the model universe holds. Its spectrum is held against "
        "the ball.",
        *BARYON_SPAN,
        display_only=True,
    ).default(CONCORDANCE_BARYON)
    peak_bound: str = Choice(
        "Assume a limit on",
        "The assumption under which the spectrum's peaks are located.",
        {"terms": "The number of cosines", "curvature": "The curvature"},
        display_only=True,
    ).default("terms")
    peak_terms: int = acts_if(
        lambda options: options.peak_bound == "terms",
        Number(
            "Cosines J",
            "The spectrum is assumed to be a sum of this many cosines.",
            4,
            64,
            whole=True,
            log=True,
            display_only=True,
        ).default(12),
    )
    peak_curvature: float = acts_if(
        lambda options: options.peak_bound == "curvature",
        Number(
            "Curvature bound K",
            "The most that the spectrum's second derivative in l may be around a peak, in µK².",
            0.2,
            20,
            log=True,
            display_only=True,
        ).default(1.0),
    )
    peak_heights: bool = Switch(
        "Chart the heights too",
        "Beside the peaks' locations, chart their heights and the ratio of the two.",
        display_only=True,
    ).default(True)
    box_width: int = Number(
        "Boxcar width Δℓ",
        "How many multipoles the boxcar spans.",
        5,
        300,
        whole=True,
        log=True,
        display_only=True,
    ).default(50)
