PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test bench gallery driver browser fonts

demo: .venv/product driver fonts  ## Write demo.mp4
	$(BIN)/duofold render -o demo.mp4

test: .venv/tools driver browser fonts  ## Lint, type-check and test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest

bench: .venv/tools driver browser  ## Time every feature beside its baseline or floor
	command -v npm >/dev/null || tools/install-packages npm
	$(BIN)/python -m benchmarks $(BENCH)

gallery: .venv/product driver fonts  ## Redraw the pictures in the README and the manual
	$(BIN)/python tools/gallery.py

examples/ridgeline/icon.svg: $(wildcard src/duofold/media/example/*.*) | .venv/product driver fonts  ## Draw the example app
	$(BIN)/python -m duofold.media.example examples/ridgeline

$(BIN)/pip:
	$(PYTHON) -m venv .venv || { tools/install-packages python3-venv && $(PYTHON) -m venv .venv; }

.venv/product: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/tools: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/product

driver: .venv/product
	@$(BIN)/python -c 'from duofold.graphics.context import driver; driver()' 2>/dev/null || \
		tools/install-packages libegl1 libgl1 libgl1-mesa-dri

browser: .venv/tools
	@command -v chromium >/dev/null || { grep -qs '^ID=debian' /etc/os-release && tools/install-packages chromium; } || \
		$(BIN)/playwright install --with-deps chromium

# macOS and Windows come with fonts for every script that the examples and tests use.
FONTS := fontconfig-config fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji
fonts:
	@! command -v dpkg >/dev/null || dpkg -s $(FONTS) >/dev/null 2>&1 || tools/install-packages $(FONTS)
