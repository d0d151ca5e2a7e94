PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed$(if $(CI),-pinned)
# The pins are for Python 3.11, so only CI is held to them. The second variable pins the build
# backend in newer versions of pip, as the first does in older ones.
PINS := PIP_CONSTRAINT=constraints.txt PIP_BUILD_CONSTRAINT=constraints.txt
INSTALL := $(if $(CI),$(PINS) )$(BIN)/python -m pip install --quiet --disable-pip-version-check
TYPESCRIPT := clients/typescript
NODE_MODULES := $(TYPESCRIPT)/node_modules/.package-lock.json

.PHONY: demo test lint bench chaos record-release constraints typescript typescript-types

demo: $(INSTALLED)
	$(BIN)/python examples/demo.py $(if $(REPO),"$(REPO)")

# Without npm, the TypeScript package's test is skipped.
test: $(INSTALLED) $(if $(shell command -v npm),$(NODE_MODULES))
	$(BIN)/python -m pytest -n 4 --maxschedchunk 2 $(ARGS)

bench: $(INSTALLED)
	$(INSTALL) --editable '.[bench]'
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

typescript: $(NODE_MODULES)
	cd $(TYPESCRIPT) && npm pack --silent

# With ARGS=--check it writes nothing, and fails if the API has changed since.
typescript-types: $(INSTALLED) $(NODE_MODULES)
	$(BIN)/python -m tests.support.openapi | node $(TYPESCRIPT)/generate.js $(ARGS)

# In an empty environment, so that what is no longer needed drops out. Hatchling asks for
# `editables` when it builds an editable install.
constraints:
	@$(PYTHON) -c 'import sys; sys.exit((sys.platform, sys.version_info[:2]) != ("linux", (3, 11)))' || \
		{ echo "The pins are for Python 3.11 on Linux. Name one: make constraints PYTHON=python3.11"; exit 1; }
	set -e; fresh=$$(mktemp -d); trap 'rm -rf "$$fresh"' EXIT; \
	$(PYTHON) -m venv "$$fresh"; \
	export PIP_DISABLE_PIP_VERSION_CHECK=1; \
	"$$fresh/bin/pip" install --quiet --no-compile '.[local,dev,bench]' ./clients/python editables; \
	pins=$$("$$fresh/bin/pip" freeze --exclude tocsin --exclude tocsin-client); \
	printf '%s\n' '# What the image and CI install, on Python 3.11. Written by `make constraints`.' \
		"$$pins" > constraints.txt

$(INSTALLED): pyproject.toml $(if $(CI),constraints.txt)
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Tocsin needs Python 3.11 or later. Name one: make PYTHON=python3.12"; exit 1; }
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@echo "Installing Tocsin and its dependencies in .venv. The first time takes a minute or two."
	$(INSTALL) --editable '.[local,dev]' --editable clients/python
	touch $@

$(NODE_MODULES): $(TYPESCRIPT)/package-lock.json
	cd $(TYPESCRIPT) && npm ci --ignore-scripts
