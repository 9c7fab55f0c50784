name: checks

on: [push, pull_request]

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    # Debian as root, where the script can install the browsers.
    container: python:3.15
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*' # the checkout belongs to another user
      - uses: actions/setup-node@v4
        with:
          node-version: 26
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run
