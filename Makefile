PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin

.PHONY: setup demo test lint messages

setup: .venv/installed

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "MedSum needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	-MEDSUM_HOME=.medsum $(BIN)/medsum get_parser
	touch $@

# The demo keeps its fictional data apart from any real installation.
demo: setup messages
	MEDSUM_HOME="$${MEDSUM_HOME:-.medsum}" $(BIN)/medsum demo --port $(PORT)

test: setup
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

messages: setup
	$(BIN)/python hatch_build.py
