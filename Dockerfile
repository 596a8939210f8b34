FROM python:3.11-slim

ENV PYTHONUNBUFFERED=1 \
    WEB_CONCURRENCY=2
WORKDIR /srv/bandviz

# A PDF embeds its fonts, and a column's name may be in any script.
RUN apt-get update \
    && apt-get install -y --no-install-recommends fonts-liberation fonts-noto-core fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/*
COPY pyproject.toml README.md /src/
COPY bandviz /src/bandviz
COPY assets /src/assets
RUN pip install --no-cache-dir /src \
    && useradd --create-home --uid 10001 bandviz
COPY app.py ./

USER 10001
EXPOSE 8050
HEALTHCHECK --interval=30s --timeout=5s --start-period=20s \
    CMD ["python", "-c", "import sys, urllib.request as r; sys.exit(r.urlopen('http://127.0.0.1:8050/healthz').read() != b'OK')"]
CMD ["gunicorn", "app:server", "--bind", "0.0.0.0:8050", "--preload", "-c", "python:bandviz.web.gunicorn_config"]
