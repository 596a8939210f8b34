"""The manual's examples run, its links lead somewhere, and its table of settings is current."""

import re
import shlex
from pathlib import Path

import pytest

import bandviz
from bandviz.scene import Scene
from bandviz.scene.link import read_query
from bandviz.view import settings_table
from bandviz.web.page import all_pages
from tests.support.live import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# A block that is followed by "Save that as `NAME`" is a file for the examples after it.
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```\n(?:\nSave that as `(.+?)`)?", re.MULTILINE | re.DOTALL)


def blocks(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


RUNNABLE = [page for page in PAGES if any(kind in ("python", "sh") for kind, *_ in blocks(page))]


@pytest.mark.parametrize("page", RUNNABLE, ids=lambda page: page.name)
def test_the_examples_run(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BANDVIZ_CACHE", str(tmp_path))
    names = {}
    for kind, code, file in blocks(page):
        if file:
            Path(file).write_text(code, encoding="utf-8")
        elif kind == "python":
            exec(compile(code, page.name, "exec"), names)
        elif kind == "sh":
            for line in code.replace("\\\n", " ").splitlines():
                program, *arguments = shlex.split(line, comments=True)
                status, _, err = cli(*arguments)
                assert (program, status) == ("bandviz", 0), f"{line}: {err}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    text = page.read_text(encoding="utf-8")
    for path, anchor in re.findall(r"\]\((?!http)([\w./-]*)#?([\w-]*)\)", text):
        target = page.parent / path if path else page
        assert target.is_file(), path
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_table_of_settings_is_the_declarations():
    assert settings_table() in (ROOT / "docs" / "scenes.md").read_text(encoding="utf-8")


def test_the_reference_has_every_public_name():
    listed = re.findall(r"^::: \S+\.(\w+)$", (ROOT / "docs" / "reference.md").read_text(), re.M)
    assert set(dir(bandviz)) <= set(listed)


def test_a_gallery_link_opens_the_scene_of_its_code():
    text = (ROOT / "docs" / "gallery.md").read_text(encoding="utf-8")
    entries = re.findall(r":8050/(\w*)\?(.*?)>\)\n\n```python\n(.*?)```", text, re.DOTALL)
    assert len(entries) == text.count("\n## ")
    for page, query, code in entries:
        exec(code, names := {"bandviz": bandviz})
        origin, (settings, complaints) = names["result"].origin(), read_query(query)
        linked = Scene(**all_pages()[page or "explore"].defaults | settings)
        stated = {**origin.scene.given(), **origin.view}
        assert (complaints, page) == ([], origin.page)
        assert {key: getattr(linked, key) for key in stated} == stated
        assert all(getattr(origin.scene, key) == settings[key] for key in settings.keys() - stated)
