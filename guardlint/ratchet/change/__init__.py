"""Judge a change against its merge base: `check --base`."""
