"""What a commit's message says: a fix, a revert, a cause that it names, a risk that it accepts."""
