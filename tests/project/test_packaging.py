"""The wheel and the gunicorn entry point, outside the checkout."""

import os
import re
import signal
import socket
import subprocess
import sys
import tomllib
import urllib.request
import zipfile

from tests.support.live import ROOT, serving


def fetch(url):
    with urllib.request.urlopen(url, timeout=60) as reply:
        return reply.headers.get_content_type(), reply.read()


def test_every_checking_and_testing_tool_is_pinned():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    assert [tool for tool in extras["dev"] + extras["bench"] if "==" not in tool] == []


def test_the_wheel_alone_serves_the_styled_page_and_its_data_files(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    # Gone from the checkout's copy, so that serving that one by mistake would show.
    (tmp_path / "site/bandviz/assets/css/base.css").write_text("/* from the wheel */")
    with serving(workers=1, cwd=tmp_path / "site") as server:
        index = fetch(server.url)[1].decode()
        styles = [fetch(server.url + href) for href in re.findall(r'href="(\S+\.css\S*)"', index)]
    assert {kind for kind, _ in styles} == {"text/css"}
    assert any(b"from the wheel" in body for _, body in styles)
    assert any(b"Bootstrap" in body[:200] for _, body in styles)
    for file in ("cmb/camb_table.npz", "decks/lessons/1-pointwise.yaml", "assets/export/talk.html"):
        assert (tmp_path / "site/bandviz" / file).is_file()


def test_gunicorn_serves_app_server_with_several_workers():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        flags = ["--workers", "2", "--bind", f"fd://{listener.fileno()}"]
        flags += ["-c", "python:bandviz.web.gunicorn_config"]
        command = [sys.executable, "-m", "gunicorn", "app:server", *flags]
        environment = os.environ | {"BANDVIZ_PREFIX": "/course"}
        with subprocess.Popen(
            command, cwd=ROOT, env=environment, pass_fds=[listener.fileno()]
        ) as process:
            try:
                url = f"http://127.0.0.1:{listener.getsockname()[1]}"
                assert fetch(f"{url}/healthz")[1] == b"OK"
                assert b'"prefix":"/course/"' in fetch(f"{url}/course/probes")[1]
            finally:
                process.terminate()


def test_the_bare_command_serves_on_loopback_and_opens_the_browser(tmp_path):
    opened, browser = tmp_path / "opened", tmp_path / "browser"
    os.mkfifo(opened)
    browser.write_text(f'#!/bin/sh\necho "$1" > "{opened}"\n')
    browser.chmod(0o755)
    environment = os.environ | {"BROWSER": str(browser)}
    command = [sys.executable, "-m", "bandviz"]
    with subprocess.Popen(command, cwd=ROOT, env=environment, stderr=subprocess.PIPE) as process:
        try:
            url = subprocess.check_output(["cat", opened], text=True, timeout=60).strip()
            assert url.startswith("http://127.0.0.1:")
            assert fetch(f"{url}healthz")[1] == b"OK"
        finally:
            process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.communicate(timeout=30)[1]


def test_the_server_for_windows_logs_no_request(capfd):
    code = "import bandviz.web.server as s, types; s.sys = types.SimpleNamespace(platform='win32')"
    command = (sys.executable, "-c", f"{code}; import bandviz.cli.main as m; m.main()")
    with serving(command=command) as server, urllib.request.urlopen(server.url) as reply:
        assert "Werkzeug" in reply.headers["Server"]
    assert "GET" not in capfd.readouterr().err
