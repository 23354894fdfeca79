PYTHON ?= python3
BIN := .venv/bin
CLIENT := editor/client
NPM := npm --prefix $(CLIENT) --silent
BUILT := editor/static/dist/manifest.json
CLIENT_SOURCES := $(shell find $(CLIENT)/src $(CLIENT)/build)

.PHONY: run setup test check format generate lock

run: setup
	$(BIN)/python manage.py runserver

setup: .venv/installed $(BUILT)

.venv/installed: requirements.txt
	test -x $(BIN)/uv || { $(PYTHON) -m venv .venv && $(BIN)/pip install --quiet uv; }
	$(BIN)/uv pip sync --quiet --python $(BIN)/python requirements.txt
	touch $@

$(CLIENT)/node_modules/installed: $(CLIENT)/package-lock.json
	$(NPM) ci --ignore-scripts
	touch $@

$(BUILT): $(CLIENT)/node_modules/installed $(CLIENT_SOURCES)
	$(NPM) run build

# Playwright keeps an event loop running, so browser tests get a process apart from asyncio tests.
test: setup
	$(NPM) test
	$(BIN)/pytest -q --ignore tests/e2e
	$(BIN)/pytest -q -n 3 --dist loadfile tests/e2e

check: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(NPM) run check
	$(BIN)/python -m relay.protocol.generate --check

format: setup
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format
	$(NPM) run format

generate: .venv/installed
	$(BIN)/python -m relay.protocol.generate

lock: .venv/installed
	$(BIN)/uv pip compile --quiet --universal --no-header --no-annotate pyproject.toml --group dev -o requirements.txt
