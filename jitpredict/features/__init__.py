"""The numbers that describe a change. Standard library only."""
