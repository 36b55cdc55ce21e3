"""What one change does, from its text alone: file kinds, comments, moves and reformatting."""
