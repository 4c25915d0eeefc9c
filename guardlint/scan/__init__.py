"""Run rules over a project's files."""
