"""The dashboard inside a notebook, through Dash's own support for Jupyter."""

import os
import secrets
from collections.abc import Iterable
from typing import Any
from urllib.parse import urlencode
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits
from werkzeug.exceptions import NotFound
from werkzeug.utils import redirect

from bandviz.errors import InputError
from bandviz.reading.loading import Loaded
from bandviz.reading.options import UPLOAD_LIMITS
from bandviz.reading.snapshot import write_snapshot
from bandviz.results.arguments import Table, on_data, rows_of
from bandviz.scene.model import PLUGINS, Scene

_HOST = "127.0.0.1"


def explore(
    x: ArrayLike | Loaded | None = None,
    y: ArrayLike | None = None,
    error: ArrayLike | None = None,
    *,
    data: Table | None = None,
    group: ArrayLike | None = None,
    subject: ArrayLike | None = None,
    page: str = "explore",
    height: int = 720,
    **settings: Any,
) -> None:
    """Show the dashboard in this notebook, with your data and any methods that you registered.

    Parameters
    ----------
    x, y, error, data, group, subject
        The data, as `fit` takes them. Without them the dashboard simulates.
    page : str, default "explore"
        The page to open, such as "catalog".
    height : int, default 720
        In pixels.
    **settings
        Any keys of links and flags, for the scene that it opens on.

    Examples
    --------
    >>> bandviz.explore(data=frame, x="year", y="flow", level=0.9)  # doctest: +SKIP
    """
    # The rest of the library does without Dash.
    from bandviz.web.app import create_app
    from bandviz.web.own_data import for_browser
    from bandviz.web.page import all_pages
    from bandviz.web.server import listen

    if page not in all_pages():
        raise InputError(f"page must be one of {', '.join(all_pages())}; got {page!r}.")
    settings, upload = PLUGINS.named(settings), None
    if all(part is None for part in (x, y, data)):
        scene = Scene(**settings)
    else:
        scene, rows = on_data(rows_of(x, y, error, group, subject, data), settings)
        UPLOAD_LIMITS.check_rows(rows.rows_used)
        origin = {"name": "From the notebook", "text": write_snapshot(rows)}
        upload = for_browser(rows) | {"origin": origin}
    with listen(_HOST, 0) as listener:
        port = listener.getsockname()[1]
    # JupyterHub reaches a kernel's ports through jupyter-server-proxy.
    hub, secret = os.environ.get("JUPYTERHUB_SERVICE_PREFIX"), secrets.token_urlsafe(16)
    prefix = f"{hub}proxy/{port}/{secret}/" if hub else f"/{secret}/"
    # The dashboard limits BLAS to one thread, which the notebook's other cells must not inherit.
    with threadpool_limits(1):
        app = create_app(prefix, upload)
    opening = f"{all_pages()[page].path}?{urlencode(scene.given())}".removesuffix("?")
    app.server.wsgi_app = _private(app.server.wsgi_app, secret, opening)
    app.run(_HOST, port, jupyter_height=height, jupyter_server_url=hub and "/", debug=False)


def _private(application: WSGIApplication, secret: str, opening: str) -> WSGIApplication:
    """Others on this machine can reach the port, so the data are served only under the `secret`."""

    def guarded(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        _, known, path = environ["PATH_INFO"].partition(f"/{secret}/")
        if not known:
            return NotFound()(environ, start_response)
        if opening and not (path or environ.get("QUERY_STRING")):
            return redirect(f"./{opening}")(environ, start_response)
        return application(environ | {"PATH_INFO": f"/{path}"}, start_response)

    return guarded
