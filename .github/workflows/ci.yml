name: CI

on:
  push:
    branches: [main]
  pull_request:
    # Adding or removing the label guardlint-approved changes guardlint's verdict.
    types: [opened, synchronize, reopened, labeled, unlabeled]

permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      # .ci/tools installs Neovim, Helix and actionlint with it.
      - uses: mamba-org/setup-micromamba@v2
      - run: bash .ci/run

  extension:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: npm install && npm run package
        working-directory: editors/vscode

  guardlint:
    runs-on: ubuntu-latest
    permissions:
      actions: read
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: ./.github/actions/guardlint
        with:
          upload-sarif: ${{ github.event_name == 'push' }}
