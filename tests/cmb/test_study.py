import numpy as np
import pytest
from scipy.interpolate import CubicSpline

from bandviz.cmb import wording
from bandviz.cmb.spectrum import (
    TABLE_FILE,
    Spectrum,
    concordance,
    model_family,
    read_spectrum,
    simulated_errors,
    simulated_experiment,
    simulated_spectrum,
)
from bandviz.cmb.study import WINDOWS, CaseStudy, model_curvatures
from bandviz.coverage.rate import HIT, SIZE, coverage_task
from bandviz.errors import InputError
from bandviz.probes.peaks import curve_peak
from bandviz.sets.balls.base import Samples
from bandviz.sets.balls.cosine_ball import PivotBall
from bandviz.sets.balls.weighted import weighted_ball
from bandviz.sets.results import Metric
from tests.support.archive import spectrum_file

ELL = np.arange(2.0, 901)
TRUTH, ERRORS = concordance(ELL), simulated_errors(ELL)


def judge_spectra(seed, reps):
    """As the counter does."""
    method = CaseStudy(simulated_spectrum(seed)).method
    return coverage_task(method, simulated_experiment(seed)).rows(range(reps))


def test_coverage_with_independent_errors():
    outcomes = judge_spectra(0, 4000)
    assert outcomes[:, HIT].mean() >= 0.94


def test_coverage_of_a_binned_spectrum():
    ell, rng = np.arange(22.0, 900, 40), np.random.default_rng(0)
    truth, errors = concordance(ell), simulated_errors(ell) / np.sqrt(40)
    spectra = [Spectrum(ell, y, errors, "bins") for y in rng.normal(truth, errors, (1000, 22))]
    balls = [CaseStudy(spectrum).ball for spectrum in spectra]
    assert np.mean([ball.distance(truth) <= ball.radius for ball in balls]) >= 0.94


def test_the_counter_judges_the_ball_that_is_shown():
    outcomes = judge_spectra(3, 200)
    balls = [CaseStudy(simulated_spectrum(3, replicate)).ball for replicate in range(200)]
    assert outcomes[:, HIT].tolist() == [ball.distance(TRUTH) <= ball.radius for ball in balls]
    assert outcomes[:, SIZE] == pytest.approx([ball.radius for ball in balls])


@pytest.mark.parametrize("correlation", [0.6, -0.3])
def test_coverage_with_correlated_errors(correlation):
    n = len(ELL)
    covariance = np.outer(ERRORS, ERRORS) * correlation ** np.abs(np.subtract.outer(ELL, ELL))
    y = np.random.default_rng(0).multivariate_normal(TRUTH, covariance, 4000, method="eigh")
    # `weighted_ball`'s steps, on all replicates at once.
    rows = Samples(ELL, y, Metric.from_errors(covariance, n), np.ones(len(y)), balanced=False)
    fits = PivotBall(guarded=False).fit(rows)
    centres, radii = fits.centres, fits.radii
    ball = weighted_ball(ELL, y[0], covariance, guarded=False)
    assert ball.centre == pytest.approx(centres[0])
    assert ball.radius == pytest.approx(radii[0])

    gaps = centres - TRUTH
    losses = np.sum(gaps * np.linalg.solve(covariance, gaps.T).T, axis=1) / n
    assert np.mean(losses <= radii**2) >= 0.94

    if correlation > 0:
        unaware = [weighted_ball(ELL, row, ERRORS, guarded=False) for row in y[:100]]
        assert sum(ball.distance(TRUTH) <= ball.radius for ball in unaware) < 5


def test_whenever_the_ball_covers_the_answers_hold():
    covering = [CaseStudy(simulated_spectrum(1, replicate)) for replicate in range(6)]
    covering = [study for study in covering if study.ball.distance(TRUTH) <= study.ball.radius]
    assert covering
    assert model_curvatures()[0] < np.abs(np.diff(TRUTH[98:649], 2)).max() < 0.7
    for study in covering:
        assert study.baryon_interval[0] < 0.02238 < study.baryon_interval[1]
        entry = study.peaks("curvature", 0.7)
        true = {name: curve_peak(ELL, TRUTH, window) for name, window in WINDOWS.items()}
        for name, peak in entry.peaks.items():
            assert peak.location[0] <= true[name][0] <= peak.location[1]
            assert peak.height[0] <= true[name][1] <= peak.height[1]
        assert entry.ratio[0] <= true["second"][1] / true["first"][1] <= entry.ratio[1]


def test_the_spline_predicts_spectra_left_out_of_the_table():
    with np.load(TABLE_FILE) as table:
        baryon, power = table["baryon"], table["power"]
    assert CubicSpline(baryon[::2], power[::2])(baryon[1::2]) == pytest.approx(
        power[1::2], rel=0.01
    )


def test_the_table_is_what_its_script_computes():
    pytest.importorskip("camb")
    from bandviz.cmb.make_table import camb_spectrum

    between_rows = model_family(np.arange(2.0, 1501))(0.025)
    assert between_rows == pytest.approx(camb_spectrum(0.025), rel=0.002)


def test_the_baryon_interval_is_a_fine_scans():
    study = CaseStudy(simulated_spectrum())
    grid = np.linspace(0.008, 0.044, 3601)
    squares = np.mean(((model_family(ELL)(grid) - study.ball.centre) / ERRORS) ** 2, axis=1)
    inside = grid[squares <= study.ball.radius**2]
    assert study.baryon_interval == pytest.approx((inside[0], inside[-1]), abs=1e-5)


def noisy_study(gain, noise):
    errors = noise * ERRORS
    power = gain * TRUTH + errors * np.random.default_rng(0).normal(size=len(ELL))
    return CaseStudy(Spectrum.of([ELL, power, errors], ""))


def test_empty_and_open_baryon_intervals_say_so():
    assert "holds no model" in wording.baryon_answer(noisy_study(2, 1))
    assert "end of the table" in wording.baryon_answer(noisy_study(1, 30))


def test_a_baryon_interval_between_two_grid_points_is_found():
    study = noisy_study(1, 0.02)
    low, high = study.baryon_interval
    assert 0.022 < low < 0.02238 < high < 0.0225
    assert [*map(study.model_distance, (low, high))] == pytest.approx([study.ball.radius] * 2)


def test_the_tallest_box_lies_on_the_balls_surface():
    study = CaseStudy(simulated_spectrum())
    boxcar = study.boxcar(40)
    for k in (0, 77, -1):
        curve = study.ball.centre.copy()
        curve[boxcar.first[k] : boxcar.stop[k]] += boxcar.height[k] * concordance(boxcar.x[[k]])
        assert study.ball.distance(curve) == pytest.approx(study.ball.radius)


def test_a_spectrum_past_the_table_is_compared_on_the_overlap(tmp_path, cli, cli_json):
    path = tmp_path / "long.txt"
    path.write_bytes(spectrum_file(2000))
    out = cli("cmb", path)[1]
    assert "compared on the overlap" in out
    assert "errors from column 3" in out
    result, ball = cli_json("cmb", path), CaseStudy(read_spectrum(path, "")).ball
    assert (result["rows_used"], result["overlap"]) == (1999, [2, 1500])
    assert max(result["boxcar"]["l"]) <= 1500
    gaps = (concordance(ball.x[:1499]) - ball.centre[:1499]) / ball.metric.scale[:1499]
    assert result["baryon_distance"] == pytest.approx(np.sqrt(gaps @ gaps / 1999))


@pytest.mark.parametrize("last", [40, 300])
def test_a_short_spectrum_gets_the_answers_that_it_can(last, tmp_path, cli):
    path = tmp_path / "short.txt"
    path.write_bytes(spectrum_file(last))
    status, out, _ = cli("cmb", path)
    assert status == 0
    assert "too few multipoles from ℓ = 400 to 650" in out
    assert ("does not fit" in out) == (last < 50)


def test_the_command_says_simulated_and_what_it_assumes(cli):
    out = cli("cmb")[1]
    assert out.startswith("Simulated")
    assert "independent" in out
    assert "varies one parameter" in out


def test_two_spectra_at_once_are_refused(cli):
    assert "give one" in cli("cmb", "some.txt", "--spectrum", "simulated")[2]


def test_a_file_as_a_spreadsheet_saves_it_gives_the_same_spectrum():
    clean = read_spectrum(spectrum_file(60), "")
    rows = [f"{e};{m:g};{d}" for m, d, e in zip(clean.ell, clean.power, clean.errors, strict=True)]
    text = "\r\n".join(["Error;ell;Dl", "0;0;0", "0;1;0", *rows[::-1]]).replace(".", ",")
    saved = read_spectrum(text.encode("utf-8-sig"), "")
    assert (saved.rows_dropped, saved.error_column) == (2, "column 1 ('Error')")
    assert np.array_equal(
        [saved.ell, saved.power, saved.errors], [clean.ell, clean.power, clean.errors]
    )


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([f"{m} 100" for m in range(2, 50)], "three columns"),
        ([f"{m} 100 5" for m in range(2, 9)], "at least 20 rows"),
        ([f"{m} 100 5" for m in range(1600, 1700)], "at least 20 rows"),
        ([f"{m // 2} 100 5" for m in range(4, 90)], "l = 2 is repeated"),
        ([f"{m} 100 {m - 7}" for m in range(7, 50)], "column 3 is 0 at l = 7"),
        ([f"{m} 1e-10 1e-12" for m in range(2, 50)], "in µK²"),
        ([f"{m} {m - 2} {m + 2} 900 30" for m in range(10, 200, 5)], "edges of bins"),
        ([f"{m} 100 5" for m in range(2, 10_010)], "limit of 10,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_names_its_cause(rows, cause):
    with pytest.raises(InputError, match=cause):
        read_spectrum("\n".join(rows).encode(), "")
