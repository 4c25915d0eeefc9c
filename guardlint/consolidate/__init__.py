"""Find lessons that overlap, prove it from their rules, and merge them."""
