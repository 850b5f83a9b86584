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

  # The README's commands, on each system. These machines have no GPU, so Kiln takes whatever device it finds.
  systems:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 21
          cache: maven
      - run: ./mvnw -B -q -Dquick -DskipTests -pl examples,tests -am install
      - run: java -jar examples/target/examples.jar all --size small
      - run: java -jar tests/target/differential.jar cases --device jtp,check
