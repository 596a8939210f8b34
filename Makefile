PYTHON ?= python3
BIN := .venv/bin
BIOME_VERSION := 2.6.12
BIOME_HOME := .venv/biome-$(BIOME_VERSION)
BIOME := $(BIOME_HOME)/node_modules/.bin/biome
REVEAL_VERSION := 6.0.2
REVEAL_HOME := .venv/reveal.js-$(REVEAL_VERSION)
REVEAL := $(REVEAL_HOME)/node_modules/reveal.js/package.json
NPM_INSTALL := npm install --no-save --no-package-lock --no-audit --no-fund --loglevel=error

# The tests start many processes, and each would compile the same modules again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-all suite check pins bench docs pictures chromium debian-browsers

# Set up and serve. Flags go in ARGS: make run ARGS="serve --port 9000"
run: .venv/installed-base
	$(BIN)/bandviz $(ARGS)

# Set up, then run the checks and the tests. Only test-all has those marked `thorough`.
test: MARKS := not thorough
test test-all: check suite

suite: chromium $(REVEAL)
	node --test tests/js/*.test.mjs
	$(BIN)/python -m pytest -q -n 2 --dist loadfile -m "$(MARKS)" $(ARGS)

check: .venv/installed-dev $(BIOME)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIOME) lint --error-on-warnings --no-errors-on-unmatched

# Move every checking and testing tool to its newest release. Run `make test-all` before committing.
pins: | $(BIN)/pip
	$(BIN)/python .ci/renew_pins.py

bench: .venv/installed-bench chromium
	$(BIN)/python -m tests.benchmarks $(ARGS)

# The manual as a site in build/manual, with the static course in it.
docs: .venv/installed-docs
	$(BIN)/zensical build --strict
	$(BIN)/bandviz site --jobs 2 -o build/manual/course

# Redraw every picture of the manual.
pictures: chromium
	$(BIN)/python -m tests.pictures

# As root on Debian: its headless shell halves the time of the browser tests, and one needs Firefox.
debian-browsers:
	@if [ "$$(id -u)" = 0 ] && grep -qs '^ID=debian' /etc/os-release \
		&& ! { command -v chromium-headless-shell && command -v firefox-esr; } >/dev/null; then \
		apt-get update -qq && apt-get install -y -qq chromium-headless-shell >/dev/null \
		&& apt-get install -y -qq --no-install-recommends firefox-esr >/dev/null; fi

chromium: .venv/installed-dev debian-browsers
	@$(BIN)/python -c 'from tests.support.live import chromium_path as p; exit(not p())' \
		|| $(BIN)/playwright install --with-deps chromium

# The JavaScript linter comes from npm, which root on Debian gets too if it is missing.
$(BIOME): | $(BIN)/pip
	@if ! command -v npm >/dev/null && [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null; then \
		apt-get update -qq && apt-get install -y -qq --no-install-recommends npm >/dev/null; fi
	@command -v npm >/dev/null || { echo "The JavaScript linter needs npm: install Node.js." >&2; exit 1; }
	$(NPM_INSTALL) --prefix $(BIOME_HOME) @biomejs/biome@$(BIOME_VERSION)

# A test embeds a scene in real slides.
$(REVEAL): | $(BIOME)
	$(NPM_INSTALL) --prefix $(REVEAL_HOME) reveal.js@$(REVEAL_VERSION)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("bandviz needs Python 3.11 or later; name one with PYTHON=")'
	$(PYTHON) -m venv .venv

.venv/installed-base: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --no-compile --editable ".[$*]"
	touch $@
