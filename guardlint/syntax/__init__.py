"""The tree that all languages share, and what a language must provide."""
