"""What any program needs of the machine: git, files, workers, the cache and atomic writes."""
