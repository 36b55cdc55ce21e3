"""How well a model would have done on commits that it never saw."""
