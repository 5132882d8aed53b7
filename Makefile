PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# The tests of one file may share a running bot, so a file stays on one core.
PARALLEL := --numprocesses=auto --maxprocesses=8 --dist=loadfile

.PHONY: run lint quick quick-tests newest test format catalogues bench trials

run: $(VENV)/.has-product
	@$(BIN)/dicestat

lint: $(VENV)/.has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# All but the property tests and those that stop, starve and restart the bot's process.
quick: lint quick-tests

quick-tests: $(VENV)/.has-dev
	$(BIN)/pytest -q $(PARALLEL) --ignore=tests/process -m "not hypothesis"

# The same on the newest Python that is installed, in an environment of its own.
newest:
	@$(PYTHON) .ci/newest_python.py | while read -r version python; do \
		$(MAKE) quick-tests PYTHON="$$python" VENV=.venv-$$version </dev/null || exit; done

# The tests of the process have Discord's deadlines to meet, so they get the machine to themselves.
test: lint
	$(BIN)/pytest -q $(PARALLEL) --ignore=tests/process
	$(BIN)/pytest -q tests/process

format: $(VENV)/.has-dev
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

catalogues: $(VENV)/.has-dev
	$(BIN)/python -m tests.catalogues

# A missed target fails the run, but only after the rest have given their figures.
bench: $(VENV)/.has-bench
	@status=0; for name in engine games designers serving tables charts fairness; do \
		echo "benchmarks.$$name"; $(BIN)/python -m benchmarks.$$name || status=1; done; exit $$status

trials: $(VENV)/.has-product
	$(BIN)/python -m benchmarks.faults
	$(BIN)/python -m benchmarks.soak

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-product: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

$(VENV)/.has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	@touch $@
