name: checks

on: [push, pull_request]

permissions:
  contents: read

jobs:
  checks:
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3"]
    runs-on: ubuntu-latest
    timeout-minutes: 60
    # Debian as root, where the script can install the browsers.
    container: python:${{ matrix.python }}
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*' # the checkout belongs to another user
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run
