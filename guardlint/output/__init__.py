"""Render a report."""
