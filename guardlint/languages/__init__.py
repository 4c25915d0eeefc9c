"""A module or package for each language, which lists what it defines in `LANGUAGES`."""
