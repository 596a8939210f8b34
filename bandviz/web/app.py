"""The application factory."""

import os
import re
from string import Template

import flask
from dash import Dash
from threadpoolctl import threadpool_limits

from bandviz.errors import InputError
from bandviz.web import export, own_data  # noqa: F401  (importing them registers their endpoints)
from bandviz.web.api import add_api, script_json
from bandviz.web.shell import browser_config, palette_css, shell_layout
from bandviz.web.static import ASSETS, add_static_files, vendor_url

MAX_REQUEST_BYTES = 48 * 2**20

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


def create_app(prefix: str | None = None) -> Dash:
    """The dashboard, served under `prefix`: by default $BANDVIZ_PREFIX, or the root."""
    prefix = url_prefix(prefix)
    # Workers that each run several BLAS threads are many times slower.
    threadpool_limits(1)
    config = script_json(browser_config(prefix))
    app = Dash(
        __name__,
        title="bandviz",
        update_title=None,
        assets_folder=str(ASSETS),
        assets_path_ignore=["export"],
        url_base_pathname=prefix,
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
    )
    app.layout = shell_layout(prefix)
    server = app.server
    server.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    add_api(server, prefix)
    add_static_files(server, prefix)
    for path in {"/healthz", f"{prefix}healthz"}:
        server.add_url_rule(path, "health", _health)
    return app


def url_prefix(prefix: str | None = None) -> str:
    """`prefix`, or else $BANDVIZ_PREFIX, with a slash at each end."""
    inner = (os.environ.get("BANDVIZ_PREFIX", "") if prefix is None else prefix).strip("/")
    if not re.fullmatch(r"[\w.~/-]*", inner, re.ASCII):
        raise InputError("The URL prefix may hold only letters, digits and . _ ~ - /")
    return f"/{inner}/" if inner else "/"


def _health() -> flask.Response:
    return flask.Response("OK", mimetype="text/plain")
