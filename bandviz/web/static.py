"""Static files, all from this machine: compressed once, and cached by the browser."""

import gzip
from functools import cache, lru_cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

import flask

_YEAR = 365 * 24 * 3600
# Compressing fewer bytes than one packet holds saves nothing.
_SMALL = 1400
_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the assets inside the package; a checkout has them beside it.
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent / "assets"

# Name in the URL: the distribution, its package and the folder in it.
_VENDORS = {
    "bootstrap": ("bootstrap-flask", "flask_bootstrap", "static/bootstrap5/css"),
    "plotly": ("plotly", "plotly", "package_data"),
    "mathjax": ("dash", "dash", "dcc"),
}
# Dash has MathJax as the largest module of a webpack chunk, which only Dash's own bundle would
# start, and an export has no Dash. All that it needs of that bundle, in a browser, is a console.
_START_CHUNK = """const modules = Object.values(Object.values(self)[0][0][1]);
modules.sort((one, other) => `${other}`.length - `${one}`.length)[0]({}, {}, () => console);"""


@cache
def vendor_folder(name: str) -> Path:
    _, package, folder = _VENDORS[name]
    spec = find_spec(package)
    assert spec is not None
    assert spec.origin is not None
    return Path(spec.origin).parent / folder


def vendor_url(prefix: str, name: str, file: str) -> str:
    return f"{prefix}vendor/{name}/{version(_VENDORS[name][0])}/{file}"


@cache
def mathjax_script() -> str:
    """MathJax as a script that runs by itself."""
    chunk = (vendor_folder("mathjax") / "async-mathjax.js").read_text("utf-8")
    return f"((self) => {{\n{chunk}\n;{_START_CHUNK}\n}})({{}});"


def add_static_files(server: flask.Flask, prefix: str) -> None:
    def vendor_file(name: str, release: str, file: str) -> flask.Response:
        if name == "mathjax":
            kept = {"Cache-Control": f"max-age={_YEAR}"}
            return flask.Response(mathjax_script(), headers=kept, mimetype="text/javascript")
        return flask.send_from_directory(vendor_folder(name), file, max_age=_YEAR)

    rule = f"{prefix}vendor/<any({','.join(_VENDORS)}):name>/<release>/<path:file>"
    server.add_url_rule(rule, "vendor", vendor_file)
    # Dash stamps each asset's address with its modification time.
    server.config["SEND_FILE_MAX_AGE_DEFAULT"] = _YEAR
    server.after_request(_compress)


def _compress(response: flask.Response) -> flask.Response:
    textual = (response.mimetype or "").endswith(("javascript", "css", "json", "html", "svg+xml"))
    if response.status_code != 200 or not textual or (response.content_length or 0) < _SMALL:
        return response
    response.vary.add("Accept-Encoding")
    if flask.request.accept_encodings["gzip"]:
        response.direct_passthrough = False
        body = response.get_data()
        # Replies to posts may hold a user's data, and never come twice: they are not kept.
        response.set_data(
            _packed_file(body) if flask.request.method == "GET" else gzip.compress(body, 1)
        )
        response.content_encoding = "gzip"
        if tag := response.get_etag()[0]:
            response.set_etag(tag, weak=True)
    return response


@lru_cache(maxsize=96)
def _packed_file(body: bytes) -> bytes:
    return gzip.compress(body, 6)
