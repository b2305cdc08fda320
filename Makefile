PYTHON ?= python3
BIN := .venv/bin
# The folder of public corpora that the benchmarks read; see docs/figures.md.
DATA ?= ../shared/data
BENCHMARKS ?= $(notdir $(patsubst %/__main__.py,%,$(wildcard tests/bench/*/__main__.py)))

.PHONY: demo test lint bench screenshot system-programs

demo: .venv/installed
	$(BIN)/meeting-monitor demo

test: system-programs lint
	$(BIN)/pytest -n 2 --dist loadfile

lint: .venv/installed-dev node_modules/.package-lock.json
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	npm run --silent lint

bench: system-programs .venv/installed-dev
	@set -e; for name in $(BENCHMARKS); do echo "== $$name"; $(BIN)/python -m tests.bench.$$name --data $(DATA); done

screenshot: system-programs .venv/installed-dev
	$(BIN)/python -m tests.screenshot

node_modules/.package-lock.json: package-lock.json | system-programs
	npm ci --no-audit --no-fund

system-programs:
	@sh tests/install-system-programs.sh

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	@touch $@ .venv/installed
