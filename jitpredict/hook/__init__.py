"""Installing git hooks, and what they run."""

STAGES = ("pre-commit", "commit-msg", "post-commit", "pre-push")
