"""The guide to a change: which of its functions to read, in what order, and how each was fixed before."""
