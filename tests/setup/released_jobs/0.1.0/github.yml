name: mem
on: [push, pull_request]
permissions:
  contents: read
jobs:
  mem-lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # staleness is read from the whole history
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install git+https://example.com/mem.git@v1
      - run: "mem lint --kb 'my notes' --format github"
