# Each target installs what it needs into .venv. Choose another Python with `make demo PYTHON=python3.13`.
PYTHON ?= python3
BIN = .venv/bin
INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: demo test lint install

demo: install
	$(BIN)/incremental-pos demo

# On a first run each worker compiles for itself, so more than four would gain little.
test: .venv/with-test
	$(BIN)/python -m pytest --numprocesses logical --maxprocesses 4 --dist worksteal $(ARGS)

lint: .venv/with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

install: .venv/installed

.venv/created:
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or newer is needed." if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	@touch $@

.venv/installed: pyproject.toml constraints.txt | .venv/created
	$(INSTALL) --editable .
	@touch $@

.venv/with-%: .venv/installed
	$(INSTALL) --editable '.[$*]'
	@touch $@
