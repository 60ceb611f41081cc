PYTHON ?= python3
VENV ?= .venv
OUT ?= out
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
BIN := $(VENV)/bin

FAULTY := derivations/pl_sgd_as_printed.tex
CORRECT := $(filter-out $(FAULTY),$(sort $(wildcard derivations/*.tex derivations/*.md)))
LOCK := derivations/plsgd.lock

.PHONY: report check lock test lint score snapshot bench mutants models
# The targets share one environment, which two pips must not write at once.
.NOTPARALLEL:

# Runs one script, and fails unless SymPy confirms every proved step.
CONFIRM := said=$$($(BIN)/python "$$0") && echo "$$said" | tail -n 1 | grep -q " 0 not checked here" \
	&& echo "$$0: $$(echo "$$said" | tail -n 1)" || { echo "$$0:"; echo "$$said"; exit 1; }

# Checks the derivations, writes the report and the SymPy script of each to out/, and runs those scripts.
# An edited script keeps its name, so the names are taken from what was written.
report: check
	@wrote=$$(echo $(FAULTY) $(CORRECT) | xargs -n 2 -P $(JOBS) $(BIN)/plsgd report -o $(OUT) --to pdf,tex,sympy $(ARGS)) \
		&& echo "$$wrote" && echo "$$wrote" | sed -n 's/^wrote \(.*\.py\)$$/\1/p' | xargs -I {} -P $(JOBS) sh -c '$(CONFIRM)' {}

check: $(VENV)/.has-package
	@echo "$(FAULTY) keeps the slips of the note, so this check has to fail:"
	$(BIN)/plsgd check $(FAULTY); test $$? -eq 1
	$(BIN)/plsgd check $(CORRECT) --lock $(LOCK)

# After a deliberate change to a theorem of the library.
lock: $(VENV)/.has-package
	$(BIN)/plsgd lock $(FAULTY) $(CORRECT) --lock $(LOCK)

# ARGS goes to the command that a target runs: make test ARGS="-n auto"
test: $(VENV)/.has-test
	$(BIN)/python -m pytest $(ARGS)

lint: $(VENV)/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict plsgd_sym
	$(BIN)/lint-imports

# Scores tests/cases and compares each claim with the snapshot: make score ARGS="errata appendices/saga"
score: $(VENV)/.has-package
	$(BIN)/python -m benchmarks.scores --jobs $(JOBS) $(ARGS)

# After a deliberate change to a verdict, a finding or the prover's work.
snapshot: $(VENV)/.has-package
	$(BIN)/python -m benchmarks.scores --jobs $(JOBS) --write $(ARGS)

# Each half fails where a goal is missed, and the second runs all the same.
bench: $(VENV)/.has-bench
	$(BIN)/python -m benchmarks.speed $(ARGS); speed=$$?; $(BIN)/python -m benchmarks.best && exit $$speed

mutants: $(VENV)/.has-test
	$(BIN)/python -m benchmarks.mutants $(ARGS)

models: $(VENV)/.has-package
	$(BIN)/python -m benchmarks.models --jobs $(JOBS) $(ARGS)

$(VENV)/.has-package: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

$(VENV)/.has-test $(VENV)/.has-lint $(VENV)/.has-bench: $(VENV)/.has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[$*]"
	@touch $@ $(VENV)/.has-package

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=...")'
	$(PYTHON) -m venv $(VENV)
