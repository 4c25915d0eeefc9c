"""Decide whether work is done: the lessons, the check, and the project's own verifiers."""
