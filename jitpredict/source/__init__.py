"""One version of one file: its language, kind, live lines, tokens, statements and functions."""
