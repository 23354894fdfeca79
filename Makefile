PYTHON ?= python3
BIN := .venv/bin
CLIENT := editor/client
NPM := npm --prefix $(CLIENT) --silent
BUILT := editor/static/dist/manifest.json
CLIENT_SOURCES := $(shell find $(CLIENT)/src $(CLIENT)/build)
NEEDS := @sh tests/install-programs.sh
WITHOUT_BROWSER := -n 3 --dist loadfile --ignore tests/e2e --ignore tests/firefox --ignore tests/install --ignore tests/clients
WITH_BROWSER := -n 3 --dist loadfile tests/e2e
QUICK := tests/matching tests/editor tests/folders/test_files.py tests/relay/test_arguments.py \
	tests/relay/test_batches.py tests/relay/test_endpoint.py tests/accounts/test_access.py tests/accounts/test_keys.py

# The tests start Python hundreds of times, and each would compile the project anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run setup test test-quick test-firefox test-slow test-install test-clients bench wheel bundle check format generate lock

run: setup
	$(BIN)/python manage.py runserver

setup: .venv/installed $(BUILT)

.venv/installed: requirements.txt pyproject.toml Makefile
	test -x $(BIN)/uv || { $(PYTHON) -m venv .venv && $(BIN)/pip install --quiet uv; }
	$(BIN)/uv pip sync --quiet --compile-bytecode --python $(BIN)/python requirements.txt
	$(BIN)/uv pip install --quiet --python $(BIN)/python --no-deps --editable .
	touch $@

%/node_modules/installed: %/package-lock.json
	npm --prefix $* --silent ci --ignore-scripts
	touch $@

$(BUILT): $(CLIENT)/node_modules/installed $(CLIENT_SOURCES)
	$(NPM) run build

# Playwright keeps an event loop running, so browser tests get a process apart from asyncio tests.
test: setup
	$(NEEDS) chromium pandoc postgresql redis
	$(NPM) test
	$(BIN)/pytest -q -m "not slow" $(WITHOUT_BROWSER)
	$(BIN)/pytest -q -m "not slow" $(WITH_BROWSER)

# The client, without its property tests and those that run pandoc, and the core of the server.
test-quick: setup
	SKIP_PROPERTIES=1 $(NPM) test -- --exclude 'test/word/write*'
	$(BIN)/pytest -q -m "not slow" -n 2 --dist loadfile $(QUICK)

test-firefox: setup
	$(NEEDS) firefox
	$(BIN)/pytest -q tests/firefox

# Faults, load and payments, which wait for real time to pass.
test-slow: setup
	$(NEEDS) chromium libreoffice nginx pandoc postgresql redis
	$(BIN)/pytest -q -m slow $(WITHOUT_BROWSER)
	$(BIN)/pytest -q -m slow $(WITH_BROWSER)

# These two download packages.
test-install: setup
	$(NEEDS) chromium postgresql
	$(BIN)/pytest -q tests/install

test-clients: setup tests/clients/node_modules/installed
	$(NEEDS) chromium
	$(BIN)/pytest -q tests/clients

bench: setup
	$(NEEDS) chromium
	$(BIN)/python -m tests.benchmarks $(ARGS)

wheel: setup
	$(BIN)/python -m build --wheel --no-isolation

# For Claude Desktop.
bundle: wheel
	$(BIN)/python -m tablacognita.bundle

check: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(NPM) run check
	$(BIN)/python -m relay.protocol.generate --check
	$(BIN)/python -m assistant.generate --check

format: setup
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format
	$(NPM) run format

generate: .venv/installed
	$(BIN)/python -m relay.protocol.generate
	$(BIN)/python -m assistant.generate

lock: .venv/installed
	$(BIN)/uv pip compile --quiet --universal --no-header --no-annotate pyproject.toml --group dev -o requirements.txt
