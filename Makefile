PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test check bench chromium

# Set up and serve. Flags go in ARGS: make run ARGS="serve --port 9000"
run: .venv/installed-base
	$(BIN)/bandviz $(ARGS)

# Set up, then run every check and test.
test: check chromium
	$(BIN)/python -m pytest -q -n 2 --dist loadfile $(ARGS)

check: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-bench chromium
	$(BIN)/python -m tests.benchmarks $(ARGS)

# As root on Debian, its headless shell halves the time of the browser tests.
chromium: .venv/installed-dev
	@if [ "$$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release \
		&& ! command -v chromium-headless-shell >/dev/null; then \
		apt-get update -qq && apt-get install -y -qq chromium-headless-shell >/dev/null; fi
	@$(BIN)/python -c 'from tests.support.live import chromium_path as p; exit(not p())' \
		|| $(BIN)/playwright install --with-deps chromium

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("bandviz needs Python 3.11 or later; name one with PYTHON=")'
	$(PYTHON) -m venv .venv

.venv/installed-base: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[$*]"
	touch $@
