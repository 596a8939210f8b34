"""Count how often a set covers the truth."""

import argparse
from dataclasses import asdict

from bandviz.cli.files import add_file_flags, read_input
from bandviz.cli.flags import add_json_flag, add_scene_flags, experiment_keys, print_json
from bandviz.cli.jobs import add_jobs_flag, count
from bandviz.coverage.count import AnswersCount, Count, count_keys
from bandviz.coverage.rate import SIZE_NAMES, replicate_range
from bandviz.wording import count as counted
from bandviz.wording import rate_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--reps", type=int, default=1000, help="replicates (default: 1000)")
    parser.add_argument(
        "--answers",
        action="store_true",
        help="also count how often all of a band's answers are right",
    )
    add_json_flag(parser)
    add_jobs_flag(parser)
    add_file_flags(parser, "simulate from the curve fitted to these data")
    add_scene_flags(parser, [*experiment_keys(), "pin"])


def run(options: argparse.Namespace) -> None:
    scene, data = read_input(options)
    study = Count(scene.setup(data), len(replicate_range(0, options.reps)))
    pinned = Count(setup, study.reps) if (setup := scene.pinned(study.setup)) else None
    scene.warn_of_unused(count_keys(study.setup))
    answers = AnswersCount(study.setup, study.reps) if options.answers else None
    count(study, options)
    if answers and not options.interrupted:
        count(answers, options)
    if pinned and not options.interrupted:
        count(pinned, options)
    right = answers.right if answers and answers.done == study.done else None
    if options.json:
        record = _record(study) | ({} if right is None else {"answers_right": right})
        if pinned and pinned.done:
            record["pinned"] = {"set": pinned.setup.method.name} | _record(pinned)
        print_json(record)
        return
    _print_count(study, bool(data), right)
    if pinned and pinned.done:
        print("\nPinned, on the same samples:")
        _print_count(pinned, bool(data))


def _record(study: Count) -> dict[str, object]:
    result, (claim, remark) = study.coverage, study.terms()
    return (
        asdict(result)
        | {"rate": result.rate, "interval": result.interval}
        | {"claim": claim.text, "guarantee": claim.guarantee, "target": claim.target}
        | {"assumptions": remark}
    )


def _print_count(study: Count, data: bool, right: int | None = None) -> None:
    method, result, (claim, remark) = study.setup.method, study.coverage, study.terms()
    low, high = result.interval
    covered = "held the fitted curve" if data else "covered"
    print(f"{method.name} {covered} in {result.hits:,} of {counted(result.reps, 'replicate')}")
    rate = f"{'rate' if data else 'coverage'} {rate_text(result.rate)}"
    print(f"{rate} (95% Monte Carlo interval {rate_text(low)} to {rate_text(high)})")
    if right is not None:
        print(f"every rise, fall, peak and trough was right in {counted(right, 'replicate')}")
    if result.refuted:
        print(f"{counted(result.refuted, 'sample')} refuted its assumption; each counts as a miss")
    if result.built:
        print(f"{SIZE_NAMES[method.shape]} {result.mean_size:.4g}")
    print(f"guarantee: {claim.guarantee}")
    print(claim.text)
    print(remark)
