BIN := .venv/bin

.PHONY: demo test test-quick lint bench gallery driver fonts browsers

demo: examples/ridgeline/icon.svg  ## Write demo.mp4, the example's launch film
	$(BIN)/duofold render --scene examples/launch.toml --variant en -o demo.mp4

test: lint driver fonts browsers  ## Lint, type-check and test
	$(BIN)/pytest

test-quick: .venv/tools driver fonts browsers  ## The tests that take under a second each
	$(BIN)/pytest -m "not slow"

lint: .venv/tools node_modules/.package-lock.json  ## Lint and type-check the Python and the JavaScript
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent check

bench: .venv/tools node_modules/.package-lock.json driver fonts browsers  ## Time every feature beside its floor
	$(BIN)/python -m benchmarks $(BENCH)

gallery: driver fonts  ## Redraw the pictures in the README and the manual
	$(BIN)/python tools/gallery.py

examples/ridgeline/icon.svg: $(wildcard src/duofold/media/example/*.*) | driver fonts  ## Draw the example app
	$(BIN)/python -m duofold.media.example examples/ridgeline

# The interpreter is a link, which dangles once its Python is uninstalled. That too makes the environment again.
$(BIN)/python:
.venv/made: $(BIN)/python
	PYTHON='$(PYTHON)' tools/make-venv
	touch $@

# The newest glcontext, which moderngl uses, has no wheel for Python 3.15 and would need a compiler.
# pip writes the bytecode of any install but an editable one.
.venv/product: pyproject.toml .venv/made
	$(BIN)/pip install --quiet --prefer-binary --editable .
	$(BIN)/python -m compileall -q src
	touch $@

.venv/tools: .venv/product
	$(BIN)/pip install --quiet --prefer-binary --editable '.[dev]'
	touch $@

node_modules/.package-lock.json: package-lock.json
	@command -v npm >/dev/null || { echo "The JavaScript's checks and tests need Node.js 26" >&2; exit 1; }
	npm ci --no-audit --no-fund

# If there is still no driver, the command that needs one says why.
driver: .venv/product
	@$(BIN)/python -c 'from duofold.graphics.context import driver; driver()' 2>/dev/null || \
		tools/install-packages --or-skip libegl1 libgl1 libgl1-mesa-dri

# macOS and Windows come with fonts for every script that the examples and tests use.
fonts:
	@tools/install-packages --or-skip fontconfig-config fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji

# Debian itself has all three engines. Elsewhere Playwright fetches Chromium, and the others' tests are skipped.
browsers: .venv/tools
	@if grep -qs '^ID=debian' /etc/os-release; then \
		tools/install-packages chromium firefox-esr webkit2gtk-driver gstreamer1.0-libav xvfb; \
	else command -v chromium >/dev/null || $(BIN)/playwright install --with-deps chromium; fi
