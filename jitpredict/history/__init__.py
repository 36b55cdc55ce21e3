"""The commit graph, the owner of each line, and the store that keeps them."""
