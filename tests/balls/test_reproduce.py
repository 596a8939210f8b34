import pytest

from bandviz.coverage.rate import Coverage, coverage_task
from bandviz.studies.tables import ROWS, PublishedRow, compare


@pytest.mark.parametrize("row", [row for row in ROWS if row.noise == "known"], ids=str)
def test_known_sigma_matches_the_talk(row):
    setup = row.setup()
    result = Coverage.of(coverage_task(setup.method, setup.experiment()).sums(range(5000)))
    assert result.rate == pytest.approx(row.coverage, abs=0.02)
    assert result.rms_size == pytest.approx(row.radius, abs=0.02)


@pytest.mark.parametrize(
    ("hits", "radius", "verdict"),
    [(4660, 0.301, "agrees"), (4660, 0.31, "close"), (4740, 0.3, "close"), (4660, 0.33, "differs")],
)
def test_verdict_is_the_worse_of_the_two_figures(hits, radius, verdict):
    result = Coverage(5000, hits, (radius**2 - 0.05**2) ** 0.5, radius, 0.0)
    assert compare(PublishedRow("pivot-ball", "known", "f0", 0.93, 0.3), result).verdict == verdict


def test_command_says_which_rows_differ(cli, cli_json):
    rows = cli_json("reproduce", "--reps", 300)["rows"]
    status, out, _ = cli("reproduce", "--reps", 300)
    lines = [line for line in out.splitlines() if line.startswith(("SureShrink", "Modulator"))]
    assert status == 0
    for row, line in zip(rows, lines, strict=True):
        assert f"{row['published_coverage']:.3f}  {row['coverage']:.3f} ± " in line
        assert line.endswith(row["verdict"])
    assert rows[-1]["verdict"] == "differs"
    assert "does not say how it estimates σ" in out


def test_command_refuses_no_replicates(cli):
    status, _, err = cli("reproduce", "--reps", 0)
    assert status == 2
    assert "reps must be" in err
