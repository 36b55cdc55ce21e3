from planted import planted, work  # noqa: F401
