"""One module per format, named for it, with a function `render(report) -> str`."""
