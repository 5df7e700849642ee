# Tries the action of this repository on the examples.
name: Action
on: [push, pull_request]

permissions:
  contents: read

jobs:
  examples:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - id: warpfit
        uses: ./
        with:
          path: data/examples/kernels.log
          baseline: data/examples/kernels.log
          policy: data/examples/policy.csv
          require-all: true
      - run: test -s "$SARIF"
        env:
          SARIF: ${{ steps.warpfit.outputs.sarif-file }}
