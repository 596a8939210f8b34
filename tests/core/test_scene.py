import pytest

from bandviz.errors import InputError
from bandviz.scene import SETTINGS, Scene
from bandviz.scene.link import read_query
from bandviz.scene.model import DEFAULTS
from bandviz.settings.kinds import Number


def test_defaults_are_the_promised_ones_and_pass_their_own_checks():
    scene = Scene(**DEFAULTS)
    assert (scene.set, scene.truth, scene.c) == ("sniekers", "series", "likelihood")
    assert (scene.n, scene.sigma, scene.seed, scene.level) == (500, 1, 0, 0.95)
    assert (scene.alpha, scene.beta, scene.ell) == (1, 1, 1)


def test_text_is_read_as_the_declared_type():
    scene = Scene(n="1e3", c="2.5", reveal="false", seed="4294967295")
    assert (scene.n, scene.c, scene.reveal, scene.seed) == (1000, 2.5, False, 2**32 - 1)
    assert isinstance(scene.n, int)


@pytest.mark.parametrize(
    "value", [9, 100_001, 20.5, "nan", "inf", "many", "", None, True, [50], 10**400]
)
def test_a_bad_value_names_the_setting_and_its_range(value):
    with pytest.raises(InputError, match="n must be a whole number from 10 to 100,000; got"):
        Scene(n=value)


@pytest.mark.parametrize("key", [key for key, s in SETTINGS.items() if isinstance(s, Number)])
def test_every_number_is_held_to_its_range(key):
    setting = SETTINGS[key]
    for value in (-2 * abs(setting.low) - 1, 2 * abs(setting.high) + 1, float("nan")):
        with pytest.raises(InputError, match=f"^{key} must be"):
            Scene(**{key: value})


def test_an_unknown_key_suggests_the_nearest():
    with pytest.raises(InputError, match=r"Unknown setting 'alhpa'\. Did you mean alpha\?"):
        Scene(alhpa=1)


def test_a_scene_cannot_be_changed_in_place():
    scene = Scene(n=50)
    with pytest.raises(AttributeError, match="cannot be changed"):
        scene.n = 60
    assert scene.replace(alpha=0.5).given() == {"n": 50, "alpha": 0.5}


def test_a_link_keeps_its_good_settings_and_reports_the_rest():
    settings, complaints = read_query("?n=200&alpha=7&colour=red&c=risk&mode=embed")
    assert settings == {"n": 200, "c": "risk"}
    assert "⟨alpha⟩ must be a number from 0.1 to 2" in complaints[0]
    assert "Unknown setting 'colour'" in complaints[1]


def test_a_link_gives_its_settings_with_their_types():
    given = {"set": "posterior", "c": 1e-6, "reveal": False, "replicate": 17}
    assert read_query("set=posterior&c=1e-06&reveal=false&replicate=17") == (given, [])


def test_a_link_of_a_newer_format_says_so():
    assert "format '2'" in read_query("v=2&n=50")[1][0]
