"""Run rules on one source."""
