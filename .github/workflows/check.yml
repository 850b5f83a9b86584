name: check

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # The last release is built from its commit.
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          # The last one builds Kiln. Users' projects are built on both.
          java-version: |
            25
            17
          cache: maven
      - run: ./check
      - run: scripts/compatibility.sh
