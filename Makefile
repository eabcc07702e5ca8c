PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint wheel bench verify

demo: .venv/with-core
	$(BIN)/genocarta demo

test: .venv/with-test
	$(BIN)/pytest

lint: .venv/with-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The built wheel, alone in a new environment, runs the demo from an empty folder.
wheel: | $(BIN)/python
	set -e; work=$$(mktemp -d); trap 'rm -rf "$$work"' EXIT; \
	$(BIN)/python -m pip wheel --quiet --no-deps --wheel-dir "$$work" .; \
	$(PYTHON) -m venv "$$work/env"; "$$work/env/bin/pip" install --quiet "$$work"/*.whl; \
	mkdir "$$work/empty"; cd "$$work/empty"; "$$work/env/bin/genocarta" demo; test -s genocarta-demo/report.html

bench: .venv/with-bench
	$(BIN)/python benchmarks/run.py $(JOBS)

verify: .venv/with-test
	for check in $$(grep -l __main__ verification/*.py); do $(BIN)/python $$check || exit 1; done

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/with-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.$(if $(filter core,$*),,[$*])'
	touch $@
