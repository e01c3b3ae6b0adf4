# NEVER RUN. This file has been checked only by actionlint, so expect to mend it on its first run.
# It starts by hand until it has passed once. The checks on Linux are in .ci/run.
name: Windows and macOS (never run)

on: workflow_dispatch

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python start.py --test

  zip:
    runs-on: windows-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: python -m tools.windows_zip
      - name: Try the zip
        run: |
          $env:TREEWRIGHT_ZIP = (Get-Item dist/*.zip).FullName
          python start.py --test tests/windows_zip/test_unpacked.py
      - uses: actions/upload-artifact@v4
        with:
          name: treewright-windows
          path: dist/*.zip
