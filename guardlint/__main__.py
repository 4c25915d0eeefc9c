"""`python -m guardlint`."""

from guardlint.cli.main import run

run()
