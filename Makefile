PYTHON ?= python3
BIN := .venv/bin
BIOME := npx --yes @biomejs/biome@2.6.12
# Tests start many processes, and each would compile the source again if Python could save no bytecode.
PYTEST := PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -q -n auto --dist loadfile --no-loadscope-reorder

.PHONY: run test test-slow lint docs bench

run: .venv/installed
	$(BIN)/lexmill run --job jobs/nightly.toml

test: .venv/installed-dev
	$(PYTEST) -m "not slow"

test-slow: .venv/installed-dev .venv/node_modules/axe-core
	$(PYTEST) -m slow

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIOME) ci --error-on-warnings --colors=off
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

docs: .venv/installed
	$(BIN)/python docs/reference.py

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

.venv/node_modules/axe-core: | .venv/pyvenv.cfg
	npm install --silent --no-save --prefix .venv axe-core@4.14.1

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(BIN)/pip install -q -c constraints.txt -e .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	$(BIN)/pip install -q -c constraints.txt -e ".[dev]"
	touch $@ .venv/installed
