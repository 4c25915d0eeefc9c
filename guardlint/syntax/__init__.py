"""All knowledge of languages: each module turns one language into the shared tree."""
