"""Step 4: make a lesson of a rule: `sparing`, `examples`, `fixes`, `words`, then `authoring`."""
