"""One module a format, each with `render(overview)`. `words` has what they say alike."""
