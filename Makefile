PYTHON ?= python3
BIN := .venv/bin
READY := .venv/installed
# The installer has an environment of its own, so that no development tool is bundled.
FREEZER := .venv-installer
LOWEST := build/lowest
# So have the libraries that we are timed against, as statsforecast holds pandas back.
PEERS := build/peers

# What Qt loads on Debian, and a font for it to draw with.
QT_PACKAGES := libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon0 \
	libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 fonts-dejavu-core
TEST_PACKAGES := xvfb xauth
INSTALLER_PACKAGES := binutils dpkg-dev xz-utils libpython3-dev libwayland-client0 libwayland-cursor0
ON_DISPLAY := xvfb-run -a -s "-screen 0 2800x1800x24"

.PHONY: run test test-lowest lint benchmarks pictures claims installer test-installer \
	qt-packages test-packages installer-packages

run: qt-packages $(READY)
	$(BIN)/forecaster

test: test-packages $(READY)-dev
	$(BIN)/python -m forecaster.nn.warmup
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile

# The suite, on the lowest version of each dependency that pyproject.toml allows.
test-lowest: test-packages $(READY)-dev
	$(BIN)/pip install --quiet uv
	$(BIN)/uv venv --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip compile --quiet --python $(LOWEST) --resolution lowest-direct pyproject.toml > $(LOWEST)/pins.txt
	$(BIN)/uv pip install --python $(LOWEST) --constraints $(LOWEST)/pins.txt --editable ".[dev]"
	$(LOWEST)/bin/python -m forecaster.nn.warmup
	$(LOWEST)/bin/pytest --numprocesses=auto --maxprocesses=4 --dist=loadfile

lint: $(READY)-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

benchmarks: test-packages $(READY)-dev
	@sh scripts/debian-packages r-cran-nnet
	$(PYTHON) -m venv $(PEERS)
	$(PEERS)/bin/pip install --quiet --editable ".[dev,benchmarks]"
	for name in peers autoarima; do $(PEERS)/bin/python -m benchmarks.$$name || exit; done
	for name in scaling known_networks backtest reading projects reports watchlist meetings; do $(BIN)/python -m benchmarks.$$name || exit; done
	for name in window surface ticket outlook soak; do $(ON_DISPLAY) $(BIN)/python -m benchmarks.$$name || exit; done

pictures: test-packages $(READY)-dev
	$(ON_DISPLAY) $(BIN)/python -m scripts.pictures

claims: $(READY)-dev
	$(BIN)/python -m scripts.claims

installer: installer-packages $(FREEZER)/installed
	$(FREEZER)/bin/python -m installer

test-installer: installer-packages $(FREEZER)/installed
	$(FREEZER)/bin/python -m installer --quick
	installer/test-tarball dist/*.tar

qt-packages:
	@sh scripts/debian-packages $(QT_PACKAGES)

test-packages:
	@sh scripts/debian-packages $(QT_PACKAGES) $(TEST_PACKAGES)

installer-packages:
	@sh scripts/debian-packages $(QT_PACKAGES) $(INSTALLER_PACKAGES)

$(BIN)/pip $(FREEZER)/bin/pip:
	@$(PYTHON) -c "import ensurepip" 2>/dev/null || sh scripts/debian-packages python3-venv
	$(PYTHON) -m venv $(@:/bin/pip=)

$(READY): pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable .
	$(BIN)/python -m compileall -q forecaster
	touch $@

$(READY)-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable ".[dev]"
	$(BIN)/python -m compileall -q forecaster
	touch $@ $(READY)

$(FREEZER)/installed: pyproject.toml installer/requirements.txt | $(FREEZER)/bin/pip
	$(FREEZER)/bin/pip install --quiet --no-compile --editable . --requirement installer/requirements.txt
	touch $@
