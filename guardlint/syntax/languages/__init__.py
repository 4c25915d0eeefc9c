"""One module per language. Each public module lists its languages in `LANGUAGES`."""
