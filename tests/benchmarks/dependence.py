"""Coverage under the defaults for own data, where rows share errors or the errors are too small."""

from tests.support import dependence as kinds
from tests.support.benchmark import Row

REPS = 300
SEED = 2
COVERED = {
    "a few doses": kinds.doses,
    "replicates that share an error": kinds.replicates,
    "bursts that share an error": kinds.nights,
    "the same, with errors given": kinds.nights_with_errors,
    "errors 1.3 to 4 times too small": kinds.small_errors,
    "errors of the right size": kinds.right_errors,
}
WITH_SUBJECTS = {
    "subjects with offsets": kinds.subjects,
    "subjects with offsets and slopes": kinds.subjects_with_slopes,
    "subjects with offsets and AR(1) noise": kinds.wandering_subjects,
    "subjects seen at staggered ages": kinds.staggered_subjects,
}


def measure():
    for name, kind in (COVERED | WITH_SUBJECTS).items():
        checks = {"covered": kinds.covered, "lead right": kinds.lead_is_right}
        checks |= {"slope covered": kinds.slope_covered} if name in WITH_SUBJECTS else {}
        *rates, noticed = kinds.rates(kind, [*checks.values(), kinds.noticed], REPS, SEED)
        result = ", ".join(f"{what} {rate:.2f}" for what, rate in zip(checks, rates, strict=True))
        yield Row(name, f"{result}; noticed {noticed:.2f}", "0.9", min(rates) >= 0.9)
    for name, kind, check in [
        ("equal arms differ", kinds.equal_arms, kinds.arms_differ),
        ("a short series has a finding with no ρ", kinds.short_series, kinds.found_without_doubt),
    ]:
        (rate,) = kinds.rates(kind, [check], REPS, SEED)
        yield Row(name, f"{rate:.3f}", "at most 0.07", rate <= 0.07)
