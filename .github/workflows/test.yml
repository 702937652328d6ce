# This workflow has not been run yet, on any of its systems.
name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    # Ubuntu's Chromium and Firefox are snaps, and the tests are written for Debian's.
    container:
      image: node:20-bookworm
      options: --init --shm-size=2g
    steps:
      - uses: actions/checkout@v4
        with:
          # The upgrade tests install an earlier commit.
          fetch-depth: 0
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      # scripts/test installs geckodriver with it.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: .ci/run

  # The browser tests need Xvfb. The demo does a task through MCP in the runner's own browsers.
  desktop:
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: python -m pip install --constraint constraints.txt .
      - run: browser-bridge setup
      - run: browser-bridge demo --browser chrome --headless
      - run: browser-bridge demo --browser firefox --headless
      - run: browser-bridge stop
      - run: scripts/test --unit
        if: ${{ !cancelled() }}
