"""The SQLite cache of mined history. Standard library only."""
