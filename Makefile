PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench verify

demo: .venv/with-core
	$(BIN)/genocarta demo

test: .venv/with-test
	$(BIN)/pytest

lint: .venv/with-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/with-bench
	$(BIN)/python benchmarks/run.py $(JOBS)

verify: .venv/with-test
	for check in verification/*.py; do $(BIN)/python $$check || exit 1; done

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/with-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.$(if $(filter core,$*),,[$*])'
	touch $@
