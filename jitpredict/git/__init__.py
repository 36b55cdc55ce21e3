"""Running git and parsing what it prints. Standard library only."""
