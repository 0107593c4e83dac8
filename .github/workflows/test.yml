name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  # Lint, types and every test. Debian has Chromium, WebKit and Firefox as packages.
  linux:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 45
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make python3
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - run: .ci/run

  # The package as users install it, with the tests that need no browser.
  desktop:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.15"
          cache: pip
      - name: Install Mesa, since Windows has only OpenGL 1.1 without a GPU
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          C:\msys64\usr\bin\bash -lc "pacman -Sy --noconfirm mingw-w64-ucrt-x86_64-mesa"
          Copy-Item C:\msys64\ucrt64\bin\*.dll $env:pythonLocation
          Add-Content $env:GITHUB_ENV "GALLIUM_DRIVER=llvmpipe"
      - run: python -m pip install --prefer-binary ".[dev]"
      - run: duofold check
      - run: python -m pytest -m "not slow" --ignore tests/web
