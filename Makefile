PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
DATA ?= ../shared/data
BENCHMARKS ?= peers crawl_peer saved_html interfaces archive relevance intents extraction pdfs parallels features

.PHONY: demo test test-quick lint lock bench clean

demo: $(VENV)/.product
	$(BIN)/tshol demo

test: $(VENV)/.dev
	$(BIN)/pytest -n auto $(PYTEST_FLAGS)

test-quick: $(VENV)/.dev
	$(BIN)/pytest -n auto -m 'not slow' $(PYTEST_FLAGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The newest versions that pyproject.toml allows, for CI to install.
lock:
	$(PYTHON) -m venv --clear .cache/lock
	.cache/lock/bin/pip install --quiet --editable '.[dev]'
	.cache/lock/bin/pip list --format=freeze --exclude-editable --exclude pip \
		--exclude setuptools > .ci/requirements.lock

# DATA is the folder of benchmark data; docs/performance.md lists its files.
bench: $(VENV)/.bench
	@test -d "$(DATA)" || { echo "Give the folder of benchmark data: make bench DATA=DIR"; exit 2; }
	for name in $(BENCHMARKS); do $(BIN)/python -m benchmarks.$$name $(DATA) || exit; done

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.product: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

$(VENV)/.bench: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable '.[bench]'
	touch $@

clean:
	rm -rf $(VENV) .cache dist
