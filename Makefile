PYTHON ?= python3
BIN := .venv/bin
export PATH := $(PATH):$(CURDIR)/.tools/redis/bin
# Tests start hundreds of processes, and with no cached bytecode each takes twice as long to start.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: play web test test-quick test-ci-only test-soak test-install lint bench bench-solver redis

play: .venv/.play
	@$(BIN)/thieves

web: .venv/.play
	@$(BIN)/thieves web

test: .venv/.dev redis
	$(BIN)/pytest -n 5 --dist worksteal

test-quick: .venv/.dev
	$(BIN)/pytest -n 2 --dist worksteal tests/unit tests/page tests/simulation

test-ci-only: .venv/.dev redis
	$(BIN)/pytest -n 3 --dist worksteal -m ci_only

test-soak: .venv/.dev redis
	$(BIN)/pytest -m soak

# It needs root. The namespaces keep it off every network, and let it have host names of its own.
test-install: .tools/install/fetched
	unshare --net --mount $(BIN)/pytest -v --durations=0 tests/install/on_debian.py

.tools/install/fetched: tests/install/fetch.sh constraints.txt | .venv/.dev
	tests/install/fetch.sh

lint: .venv/.dev node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

bench: .venv/.dev redis
	$(BIN)/python -m bench

bench-solver: .venv/.dev
	$(BIN)/python -m bench.solver
	$(BIN)/python -m bench.coach

# Without Redis and without micromamba, the tests that need Redis skip and say how to install it.
redis:
	@command -v redis-server >/dev/null || command -v valkey-server >/dev/null \
		|| ! command -v micromamba >/dev/null \
		|| micromamba create -q -y -p "$(CURDIR)/.tools/redis" -c conda-forge redis-server \
		|| echo "Could not fetch Redis from conda-forge."

# The tools that check the page. package.json pins each, so there is no lock file.
node_modules: package.json
	@command -v npm >/dev/null || { echo "Checking the page needs Node: apt install npm"; exit 1; }
	npm install --no-package-lock --no-audit --no-fund --silent
	@touch $@

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Thieves needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.play: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install -q --disable-pip-version-check -c constraints.txt -e .
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install -q --disable-pip-version-check -c constraints.txt -e '.[dev]'
	@touch $@ .venv/.play
