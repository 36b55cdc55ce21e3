"""Turning new commits into stored rows, and stored rows into a labelled data set."""
