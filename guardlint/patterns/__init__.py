"""Compile, match and fill in patterns. Nothing here knows a language by name."""
