"""Installing git hooks, and what they run."""
