"""Joining the history with the features and labels that it stores for each commit."""
