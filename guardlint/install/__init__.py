"""All that `init` writes: settings, agents' hooks, git hooks and CI."""
