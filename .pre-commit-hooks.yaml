- id: mem-lint
  name: mem lint
  description: Check the knowledge base as it is about to be committed; with `--repo`, all Markdown.
  entry: mem lint --staged
  language: python
  # With a file filter, a commit that only deletes a page would skip the hook.
  pass_filenames: false
  always_run: true
  # With no stage, it would run again for each other kind of hook that is installed.
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0 # the first to know that name
