"""A method, a truth, a noise law and a prior each take one new file; so does a page."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

import bandviz
from tests.support.live import serving
from tests.support.pages import choose, count, save, settle, trace, type_value

ROOT = Path(__file__).resolve().parents[2]
IMPORTS = """
import numpy as np
from bandviz.settings.configurable import by_name
from bandviz.settings.kinds import Number
"""
NEW_FILES = {
    "sets": """
from bandviz.sets.base import Claim, Guarantee, Method
from bandviz.sets.registry import SETS
from bandviz.sets.results import Band

class Strip(Method):
    name, label = "strip", "Strip"
    margin: float = Number("Margin", "Standard deviations each way.", 1, 9).default(3.0)

    def claim(self, sample):
        return Claim("It covers f at the design points, or not.", Guarantee.NONE, None)

    def build(self, sample):
        width = self.margin * sample.sigma
        return Band(sample.x, sample.y, sample.y - width, sample.y + width)

SETS.update(by_name(Strip))
""",
    "model/truth": """
from bandviz.model.truths import TRUTHS, Truth, TruthFamily

class Ridge(TruthFamily):
    name, label = "ridge", "Ridge"
    breadth: float = Number("Breadth", "Half-width.", 0.01, 0.5).default(0.1)

    def truth(self):
        return Truth(lambda x: 3 * np.exp(-(((x - 0.5) / self.breadth) ** 2)))

TRUTHS.update(by_name(Ridge))
""",
    "model/law": """
from bandviz.model.noise_laws import NOISE_LAWS, NoiseLaw

class Laplace(NoiseLaw):
    name, label = "laplace", "Laplace"

    def draw(self, rng, n):
        return rng.laplace(0, 0.5**0.5, n)

NOISE_LAWS.update(by_name(Laplace))
""",
    "priors": """
from bandviz.priors.prior import Prior
from bandviz.priors.registry import PRIORS

class Exponential(Prior):
    name, label = "exponential", "Exponential"

    def covariance(self, s, t):
        return np.exp(-20 * np.abs(s - t))

PRIORS.update(by_name(Exponential))
""",
}


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    root = tmp_path_factory.mktemp("extended")
    for folder in ("bandviz", "assets"):
        shutil.copytree(ROOT / folder, root / folder)
    for place, code in NEW_FILES.items():
        folder, _, name = place.partition("/")
        (root / "bandviz" / folder / f"new_{name}.py").write_text(IMPORTS + code)
        with (root / "bandviz" / folder / "__init__.py").open("a") as package:
            package.write(f"from bandviz.{folder} import new_{name}\n")
    manual = (ROOT / "docs/architecture.md").read_text("utf-8")
    page = re.search(r"## Add a page.*?```py\n(.*?)```", manual, re.DOTALL)[1]
    (root / "bandviz/web/pages/noise.py").write_text(page)
    return root


@pytest.fixture(scope="module")
def server(extended):
    with serving(cwd=extended) as running:
        yield running


def run(root, line):
    command = [sys.executable, "-m", "bandviz", *line.split(), "--json"]
    return json.loads(subprocess.run(command, cwd=root, capture_output=True, check=True).stdout)


def test_additions_reach_the_page_the_commands_and_compare(extended, server, visit):
    scene = "--truth ridge --breadth 0.05 --noise-law laplace --n 60"
    page = visit("/?n=60", at=server)
    page.get_by_text("More settings").click()
    for key, value in {"set": "strip", "truth": "ridge", "noise_law": "laplace"}.items():
        choose(page, key, value)
    type_value(page, "breadth", 0.05)
    type_value(page, "margin", 4)
    reps, hits = count(page, 100)
    assert hits == run(extended, f"coverage --set strip --margin 4 {scene} --reps {reps}")["hits"]
    expect(page.locator("#assumptions")).to_contain_text("It needs normal noise")

    choose(page, "set", "posterior")
    brownian = page.locator("#facts").text_content()
    choose(page, "prior", "exponential")
    expect(page.locator("#facts")).not_to_have_text(brownian)
    page.close()

    page = visit("/compare?sets=strip,posterior&prior=exponential&n=60&reps=5", at=server)
    for name in ("strip", "posterior"):
        expect(page.locator(f"#count-{name}")).to_contain_text("covered")
    page.close()

    rows = run(extended, f"compare --sets all --prior exponential {scene} --reps 3")["rows"]
    assert rows[-1]["set"] == "strip"
    assert not any(row["assumptions_hold"] for row in rows)


def test_the_manuals_page_works_with_no_script(server, visit):
    page = visit("/?sigma=0.5", at=server)
    page.get_by_role("link", name="Noise", exact=True).click()
    settle(page)
    type_value(page, "n", 40)
    choose(page, "noise_law", "t3")
    settings = {"set": "bonferroni", "n": 40, "sigma": 0.5, "noise_law": "t3"}
    fit = bandviz.simulate(**settings)
    assert trace(page, "data")["y"] == pytest.approx(fit.sample.y, abs=1e-4)
    assert page.text_content("#summary") == fit.summary()
    assert page.text_content("#sentence") == fit.finding()
    reps, hits = count(page, 100)
    assert hits == bandviz.count_coverage(reps=reps, **settings).hits
    assert save(page, "csv").decode() == fit.csv(scene=True)

    page.click("#source-open")
    page.click("#read-example")
    page.click("#read-use")
    page.click("#badge")
    page.click("#all-checks")
    expect(page.locator("#check-along .main-svg").first).to_be_visible()
    settle(page)
    assert len(trace(page, "data")["y"]) == 142
