"""Step 1: read the code before the fix and after it."""
