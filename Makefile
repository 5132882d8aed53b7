PYTHON ?= python3
BIN := .venv/bin
# The tests of one file may share a running bot, so a file stays on one core.
PARALLEL := --numprocesses=auto --maxprocesses=8 --dist=loadfile

.PHONY: run lint quick test format bench trials

run: .venv/.has-product
	@$(BIN)/dicestat

lint: .venv/.has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# All but the property tests and those that stop, starve and restart the bot's process.
quick: lint
	$(BIN)/pytest -q $(PARALLEL) --ignore=tests/process -m "not hypothesis"

# The tests of the process have Discord's deadlines to meet, so they get the machine to themselves.
test: lint
	$(BIN)/pytest -q $(PARALLEL) --ignore=tests/process
	$(BIN)/pytest -q tests/process

format: .venv/.has-dev
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

bench: .venv/.has-bench
	$(BIN)/python -m benchmarks.engine
	$(BIN)/python -m benchmarks.games
	$(BIN)/python -m benchmarks.designers
	$(BIN)/python -m benchmarks.serving
	$(BIN)/python -m benchmarks.tables
	$(BIN)/python -m benchmarks.charts
	$(BIN)/python -m benchmarks.fairness

trials: .venv/.has-product
	$(BIN)/python -m benchmarks.faults
	$(BIN)/python -m benchmarks.soak

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.has-product: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/.has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	@touch $@
