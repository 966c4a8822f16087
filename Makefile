PYTHON ?= python3
BIN := .venv/bin
# A folder of real repositories for `bench`. Without one of your own, they are cloned from GitHub.
CLONES ?= build/clones --clone

.PHONY: test demo check docs bench setup

test: setup
	$(BIN)/pytest -n auto

# The example has errors on purpose, so lint must exit with 1.
demo: setup
	$(BIN)/python examples/demo.py build/demo
	cd build/demo && { ../../$(BIN)/mem lint; test $$? -eq 1; }
	cd build/demo && ../../$(BIN)/mem site build --out ../demo-site

check: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy --strict mem
	$(BIN)/lint-imports
	$(BIN)/mem lint --kb docs --strict
	$(BIN)/mkdocs build --strict --site-dir build/manual

docs: setup
	$(BIN)/python tests/references.py

# The peers get an environment of their own. ripgrep must be installed already.
bench: setup
	test -x build/peers/bin/rumdl || { $(PYTHON) -m venv build/peers && build/peers/bin/pip install --quiet rumdl; }
	PATH="$(CURDIR)/build/peers/bin:$$PATH" $(BIN)/python benchmarks/speed.py build/bench
	$(BIN)/python benchmarks/scaling.py
	$(BIN)/python benchmarks/real.py $(CLONES)

setup: .venv/.installed

.venv/.installed: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@
