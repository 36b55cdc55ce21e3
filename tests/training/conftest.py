from planted import planted, summary, work  # noqa: F401
