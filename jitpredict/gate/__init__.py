"""The CI gate: finding a change, and passing or failing it."""
