# Each target sets up what it needs in .venv. They need Python 3.11+ and a C compiler.
PYTHON ?= python3
VENV ?= .venv
NATIVE := $(shell find pyx kernels -type f ! -name '*.pyc') profiler/whichloop/emit.pxd

.PHONY: demo test lint

demo: $(VENV)/built $(VENV)/has-demo
	@$(VENV)/bin/python examples/survey.py

test: $(VENV)/built $(VENV)/has-test
	$(VENV)/bin/python -m pytest $(TESTS)

lint: $(VENV)/has-lint
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	PATH="$(abspath $(VENV))/bin:$$PATH" cython-lint $$(git ls-files '*.pyx' '*.pxd' '*.pxi')
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports

$(VENV)/bin/python:
	$(PYTHON) -m venv $(VENV)
	$(VENV)/bin/python -m pip install --quiet 'pip>=25.1'

$(VENV)/built: setup.py pyproject.toml $(NATIVE) | $(VENV)/bin/python
	$(VENV)/bin/python -m pip install --quiet --editable .
	$(VENV)/bin/python -m compileall -q profiler
	@touch $@

$(VENV)/has-%: pyproject.toml | $(VENV)/built
	$(VENV)/bin/python -m pip install --quiet --group $*
	@touch $@
