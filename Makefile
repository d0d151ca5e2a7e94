PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: demo test lint bench chaos record-release

demo: $(INSTALLED)
	$(BIN)/python examples/demo.py $(if $(REPO),"$(REPO)")

test: $(INSTALLED)
	$(BIN)/python -m pytest -n 4 --maxschedchunk 2 $(ARGS)

bench: $(INSTALLED)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[bench]'
	$(BIN)/python -m bench $(ARGS)

record-release: $(INSTALLED)
	$(BIN)/python -m pytest tests/upgrades/record.py

chaos: $(INSTALLED)
	$(BIN)/python -m chaos $(ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(INSTALLED): pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Tocsin needs Python 3.11 or later. Name one: make PYTHON=python3.12"; exit 1; }
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@echo "Installing Tocsin and its dependencies in .venv. The first time takes a minute or two."
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[local,dev]' \
		--editable clients/python
	touch $@
