"""Turn a rule's `fix` into edits, and apply them."""
