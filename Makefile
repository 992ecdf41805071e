# make demo   read sample books and serve them (PORT=8080 chooses the port)
# make test   run the tests (TESTS=tests/portal runs some)
# make lint   run ruff, mypy and import-linter
# make lowest add a scan, search and download with the lowest versions that pyproject.toml allows
# make setup  only create .venv and get PostGIS; the others do this first

PYTHON ?= python3
BIN := .venv/bin
SHARED := ../shared/data
PIELAVESI := $(if $(wildcard $(SHARED)/annotations/pielavesi.tar.xz),build/pielavesi)

ifneq ($(wildcard $(SHARED)/scans),)
REAL_BOOKS += --add '$(SHARED)/scans/uskela.jpg --parish uskela --years 1903-1932'
REAL_BOOKS += --add '$(SHARED)/scans/helsinki.jpg --parish helsinki --years 1902-1906'
REAL_BOOKS += --add '$(SHARED)/scans/handdrawn.jpg'
endif

.PHONY: demo setup test lint lowest
.NOTPARALLEL:

demo: setup $(PIELAVESI)
	@exec $(BIN)/muutto demo --data .demo $(if $(PORT),--port $(PORT)) $(addprefix --add ,$(PIELAVESI)) $(REAL_BOOKS)

setup: .venv/has-base
	@scripts/get postgis

test: setup .venv/has-test
	@scripts/get chromium || echo "The browser tests will be skipped."
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal $(TESTS)

lint: .venv/has-test .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lowest: setup
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python build/lowest
	$(BIN)/uv pip install --quiet --python build/lowest --resolution lowest-direct --only-binary :all: --editable .
	build/lowest/bin/python -m tests.main_job

$(BIN)/pip:
	@scripts/get venv "$(PYTHON)"

# Installing also compiles the translations.
.venv/has-base: pyproject.toml $(wildcard locale/*/LC_MESSAGES/*.po) | $(BIN)/pip
	@echo "Installing Muutto and its Python packages into .venv."
	@$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/has-%: pyproject.toml | $(BIN)/pip
	@echo "Installing the extra '$*' into .venv."
	@$(BIN)/python -m pip install --quiet --editable '.[$*]'
	@touch $@

build/pielavesi:
	@rm -rf $@.part && mkdir -p $@.part
	@$(BIN)/python -m tarfile --extract $(SHARED)/annotations/pielavesi.tar.xz $@.part
	@mv $@.part $@
