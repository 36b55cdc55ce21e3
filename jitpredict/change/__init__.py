"""Two versions of some files: edits, moves, renames, logic, and the proof that nothing changed."""
