"""Freeze old debt, and keep a change from loosening its own checks."""

BASELINE_FILE = "guardlint-baseline.txt"
