"""The disk: settings, discovery, git, the cache, workers, plugins and writes."""
