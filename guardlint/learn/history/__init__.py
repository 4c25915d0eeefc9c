"""Go through history: `replay` runs lessons on commits, and `mining` finds lessons in them."""
