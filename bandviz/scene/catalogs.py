"""Settings of the catalogs and classical bands."""

import math
from datetime import datetime
from typing import Annotated

from bandviz.settings.lists import refuse_grouped_number
from bandviz.settings.kinds import Choice, Number, SettingGroup, Switch, Text

MAX_EXTREMES = 50
MAX_ENTRIES = 30
DEFAULT_TERMS = 12
# A user's units can make any magnitude sensible.
_HUGE = 1e18


def parse_entries(text: str) -> tuple[float, ...]:
    refuse_grouped_number(text)
    values = tuple(float(part) for part in text.split(",")) if text.strip() else ()
    if len(values) > MAX_ENTRIES or not all(math.isfinite(v) and v >= 0 for v in values):
        raise ValueError("too many, or not finite and at least 0")
    return values


def _catalog_labels() -> dict[str, str]:
    from bandviz.analysis.catalogs.registry import CATALOGS

    return {name: kind.label for name, kind in CATALOGS.items()}


def parse_place(text: str) -> float | datetime | None:
    """A number, a date in ISO form, or nothing."""
    if not text.strip():
        return None
    try:
        number = float(text)
    except ValueError:
        return datetime.fromisoformat(text.strip())
    if not math.isfinite(number):
        raise ValueError("not finite")
    return number


def _place(label: str, text: str) -> Text:
    form = "a number, a date such as 1997-12-31, or empty"
    return Text(label, text, form, parse_place, max_length=40, display_only=True)


class CatalogSettings(SettingGroup):
    lipschitz: Annotated[
        float,
        Number(
            "Lipschitz constant L",
            "The steepest slope assumed, in units of y for each unit of x.",
            0,
            _HUGE,
            log=True,
            slider=(0.1, 100),
        ),
    ] = 12.0
    extremes: Annotated[
        int,
        Number(
            "Local extremes k",
            "The most peaks and troughs assumed.",
            0,
            MAX_EXTREMES,
            whole=True,
            slider=(0, 12),
        ),
    ] = 1
    terms: Annotated[
        int | str,
        Number(
            "Cosine terms J",
            f"Assumes that f is a sum of the first J cosines. auto is {DEFAULT_TERMS}, "
            "and n (no assumption) for the pretest band.",
            1,
            100_000,
            whole=True,
            log=True,
            slider=(1, 256),
            words={"auto": "Automatic"},
        ),
    ] = "auto"
    mirror: Annotated[
        bool, Switch("Mirror image", "Assume falling in place of rising, concave of convex.")
    ] = False
    besov: Annotated[
        float,
        Number(
            "Besov radius C",
            "Assumes wavelet coefficients of at most C·2^(−j(s+½)) at level j.",
            0,
            1e9,
            log=True,
            slider=(0.03, 100),
        ),
    ] = 3.0
    besov_order: Annotated[
        float, Number("Besov smoothness s", "How fast the wavelet coefficients decay.", 0.1, 4)
    ] = 1.0
    besov_basis: Annotated[
        str,
        Choice(
            "Wavelet",
            "Haar suits s ≤ 1. The symmlet is periodic: it sees f(0) ≠ f(1) as a jump.",
            {"haar": "Haar", "sym8": "Symmlet 8"},
        ),
    ] = "haar"
    besov_rule: Annotated[
        str,
        Choice(
            "Shrinkage",
            "Keep whole levels, or cut each coefficient's interval down to the assumed bound.",
            {"levels": "Keep or kill levels", "coefficients": "Shrink each coefficient"},
        ),
    ] = "levels"
    bandwidth: Annotated[
        float,
        Number("Bandwidth h", "Half the width of the smoother's window.", 0.005, 1, log=True),
    ] = 0.15
    cure: Annotated[
        str,
        Choice(
            "Cure for bias",
            "Shrink the bandwidth by n^(−2/15), or subtract the bias that a local quadratic finds.",
            {"none": "None", "undersmooth": "Undersmooth", "correct": "Subtract estimated bias"},
        ),
    ] = "none"
    pretest: Annotated[
        str,
        Choice(
            "Pretest band",
            "Which band to report once the subspaces are tested.",
            {
                "honest": "Honest: all accepted",
                "smallest": "Honest: smallest accepted",
                "narrow": "Narrow: a failure",
            },
        ),
    ] = "honest"
    catalog: Annotated[
        str, Choice("Catalog", "The assumption to sweep.", _catalog_labels, display_only=True)
    ] = "lipschitz"
    entries: Annotated[
        str,
        Text(
            "Values to sweep",
            "The values of the assumption. Left empty, they are chosen to fit the data.",
            f"up to {MAX_ENTRIES} numbers of at least 0, with commas between them",
            parse_entries,
            is_list=True,
            display_only=True,
        ),
    ] = ""
    frame: Annotated[
        int,
        Number(
            "Entry",
            "Which entry of the catalog is shown, counted from 0.",
            0,
            MAX_ENTRIES - 1,
            whole=True,
            display_only=True,
        ),
    ] = 0
    speed: Annotated[
        str,
        Choice(
            "Speed",
            "Entries a second while the catalog plays.",
            {rate: f"{rate} a second" for rate in ("1", "2", "5", "10", "30")},
            display_only=True,
        ),
    ] = "2"
    loop: Annotated[
        bool, Switch("Loop", "Start again after the last entry.", display_only=True)
    ] = True
    claim: Annotated[
        str,
        Choice(
            "Ask the catalog: f is…",
            "A statement about f to put to the Lipschitz catalog.",
            {
                "none": "No claim",
                "above-somewhere": "Somewhere above a value",
                "above-everywhere": "Everywhere above a value",
                "below-somewhere": "Somewhere below a value",
                "below-everywhere": "Everywhere below a value",
                "higher": "Higher here than there",
                "not-constant": "Not constant",
            },
            display_only=True,
        ),
    ] = "none"
    claim_value: Annotated[
        float,
        Number("Value", "What f is compared with.", -_HUGE, _HUGE, slider=False, display_only=True),
    ] = 0.0
    x_from: Annotated[
        str, _place("From x (here)", "Where a claim's range or a peak's window starts, or “here”.")
    ] = ""
    x_to: Annotated[
        str, _place("To x (there)", "Where it ends, or “there”. Empty is the data's end.")
    ] = ""

    def terms_or(self, automatic: int = DEFAULT_TERMS) -> int:
        """J as a number."""
        return automatic if isinstance(self.terms, str) else self.terms
