"""Facts about a change that its size cannot show. Each kind has a module of its name."""
