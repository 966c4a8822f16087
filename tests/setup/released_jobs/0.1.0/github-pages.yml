name: mem site
on: [push, workflow_dispatch]
jobs:
  mem-pages:
    if: github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
    runs-on: ubuntu-latest
    concurrency: github-pages
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # dates and drift are read from the whole history
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install git+https://example.com/mem.git@v1
      - run: "mem site build --kb 'my notes' --out \"$RUNNER_TEMP/mem-site\""
      - uses: actions/upload-pages-artifact@v3
        with:
          path: ${{ runner.temp }}/mem-site
      - id: deploy
        uses: actions/deploy-pages@v4
