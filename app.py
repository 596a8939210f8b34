"""The entry point for `gunicorn app:server`."""

from bandviz.web.app import create_app

app = create_app()
server = app.server
