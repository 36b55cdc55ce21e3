"""From a change to a verdict with reasons and places."""
