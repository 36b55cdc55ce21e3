"""The model file and its scorer. Standard library only."""
