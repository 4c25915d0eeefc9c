- id: check
  name: guardlint check
  description: Check the staged files against the project's lessons.
  # pre-commit appends the file names, and gives no `--` before one that starts with a dash.
  entry: guardlint check
  args: ["--"]
  language: python
  # guardlint spreads the files over the cores itself.
  require_serial: true
  minimum_pre_commit_version: "3.2.0"
  stages: [pre-commit, pre-merge-commit, manual]
