"""The application factory."""

import os
import re
from collections.abc import Iterable
from string import Template
from typing import Any
from urllib.parse import unquote
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import flask

# Elsewhere SciPy loads these at first use. Here no visitor should wait for that.
import scipy.interpolate
import scipy.optimize  # noqa: F401
from dash import Dash
from threadpoolctl import threadpool_limits

from bandviz.errors import InputError
from bandviz.web import export, motion, own_data  # noqa: F401  (they register their endpoints)
from bandviz.web.api import add_api, script_json
from bandviz.web.shell import browser_config, palette_css, shell_layout
from bandviz.web.static import ASSETS, add_static_files, vendor_url

MAX_REQUEST_BYTES = 48 * 2**20

_PREFIX_VARIABLES = ("BANDVIZ_PREFIX", "DASH_REQUESTS_PATHNAME_PREFIX", "DASH_URL_BASE_PATHNAME")
_INDEX = """<!DOCTYPE html>
<html lang="en">
<head>
{%metas%}<title>{%title%}</title>
<link rel="icon" href="${prefix}assets/icon.svg">
<script type="application/json" id="bandviz-config">$config</script>
{%css%}<style>$palette</style>
</head>
<body>{%app_entry%}{%config%}{%scripts%}{%renderer%}</body>
</html>"""


def create_app(prefix: str | None = None, upload: dict[str, Any] | None = None) -> Dash:
    """The dashboard at the public path `prefix`, which a proxy may pass on or strip.

    Every visitor opens on the `upload`, if there is one.
    """
    prefix = url_prefix(prefix)
    # Workers that each run several BLAS threads are many times slower.
    threadpool_limits(1)
    config = script_json(browser_config(prefix) | {"upload": upload})
    # Dash refuses a mixture of these two ways to give the path, also from its environment.
    paths: dict[str, Any] = {"requests_pathname_prefix": prefix, "routes_pathname_prefix": prefix}
    if "DASH_URL_BASE_PATHNAME" in os.environ:
        paths = {"url_base_pathname": prefix}
    app = Dash(
        __name__,
        title="bandviz",
        update_title=None,
        assets_folder=str(ASSETS),
        assets_path_ignore=["export"],
        index_string=Template(_INDEX).substitute(
            prefix=prefix, config=config, palette=palette_css()
        ),
        external_stylesheets=[
            vendor_url(prefix, "bootstrap", "bootstrap.min.css"),
            vendor_url(prefix, "bootstrap", "font/bootstrap-icons.min.css"),
        ],
        external_scripts=[vendor_url(prefix, "plotly", "plotly.min.js")],
        use_pages=False,
        enable_mcp=False,
        shared_storage=None,
        **paths,
    )
    app.layout = shell_layout(prefix)
    server = app.server
    server.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    add_api(server, prefix)
    add_static_files(server, prefix)
    server.add_url_rule(f"{prefix}healthz", "health", _health)
    server.wsgi_app = _with_prefix_restored(server.wsgi_app, prefix)
    return app


def url_prefix(prefix: str | None = None) -> str:
    """`prefix`, or else the environment's, with a slash at each end."""
    if prefix is None:
        prefix = next(filter(None, map(os.environ.get, _PREFIX_VARIABLES)), "")
    inner = prefix.strip("/")
    if not re.fullmatch(r"[\w.~@%/-]*", inner, re.ASCII):
        raise InputError("The URL prefix may hold only letters, digits and . _ ~ @ % - /")
    return f"/{inner}/" if inner else "/"


def _with_prefix_restored(application: WSGIApplication, prefix: str) -> WSGIApplication:
    def restored(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        # WSGI gives the path without its percent signs, as Latin-1.
        path, passed_on = environ.get("PATH_INFO", ""), unquote(prefix, "latin-1")
        environ["PATH_INFO"] = prefix + path.removeprefix(passed_on).lstrip("/")
        return application(environ, start_response)

    return restored


def _health() -> flask.Response:
    return flask.Response("OK", mimetype="text/plain")
