"""A range of commits: finding its ends, and scoring each commit and the change as a whole."""
