"""The commit graph, what each change does, and who owns each line."""
