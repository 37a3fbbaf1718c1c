PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test qt-libraries

run: $(VENV)/.installed qt-libraries
	$(BIN)/tmgui --sample

test: $(VENV)/.installed qt-libraries
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest

$(VENV)/.installed: pyproject.toml
	@PYTHON=$(PYTHON) sh packaging/system-packages.sh venv
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --editable ".[dev]"
	touch $@

qt-libraries:
	@sh packaging/system-packages.sh qt
