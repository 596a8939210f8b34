"""The real spectra, against figures computed independently of this code."""

import numpy as np
import pytest

from bandviz.cmb.spectrum import Spectrum, concordance
from bandviz.cmb.study import CaseStudy


@pytest.fixture
def folder(shared_data):
    return shared_data / "cmb"


@pytest.fixture
def nasa_model(folder):
    return np.loadtxt(folder / "wmap_lcdm_pl_model_yr1_v1.txt")[:899, :2].T


def test_first_year(folder, cli_json):
    result = cli_json("cmb", folder / "wmap.dat")
    assert result["terms"] == 12
    assert result["radius"] ** 2 == pytest.approx(0.452, abs=0.01)
    assert [peak["location"] for peak in result["peaks"]] == pytest.approx([224, 537], abs=3)
    assert [peak["height"] for peak in result["peaks"]] == pytest.approx([5590, 2469], abs=1)
    assert result["checks"]["concordance"]["distance"] ** 2 == pytest.approx(0.014, abs=0.001)
    assert [check["rejected"] for check in result["checks"].values()] == [False, False, True]
    assert result["baryon"] == pytest.approx([0.0168, 0.0270], abs=0.0005)


def test_first_year_with_errors_from_the_model(folder, nasa_model):
    ell, power, noise, sky = np.loadtxt(folder / "tt_diag.dat").T
    errors = np.sqrt(2 / (2 * ell + 1)) * (nasa_model[1] + noise) / sky
    study = CaseStudy(Spectrum.of([ell, power, errors], "first year"))
    assert study.ball.radius**2 == pytest.approx(0.172, abs=0.001)
    assert study.baryon_interval == pytest.approx((0.0187, 0.0254), abs=0.0001)
    locations = [study.peaks("terms", terms).peaks["first"].location for terms in (12, 20, 30)]
    assert locations == [(197, 244), (171, 270), (161, 279)]


def test_nine_year_file_loads_as_it_is(folder, cli_json):
    result = cli_json("cmb", folder / "wmap_tt_spectrum_9yr_v5.txt")
    assert (result["rows_used"], result["rows_dropped"]) == (1199, 0)
    low, high = result["peaks"][0]["location_interval"]
    assert low < 220 < high
    assert result["checks"]["one peak only"]["rejected"]


def test_the_table_matches_nasas_own_model(nasa_model):
    assert concordance(nasa_model[0]) == pytest.approx(nasa_model[1], rel=0.015)


@pytest.mark.parametrize("name", ["tt_diag.dat", "wmap_lcdm_pl_model_yr1_v1.txt"])
def test_files_whose_third_column_is_no_error_are_refused(name, folder, cli):
    status, _, err = cli("cmb", folder / name)
    assert status == 2
    assert "error must be positive" in err
