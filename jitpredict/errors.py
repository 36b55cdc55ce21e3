"""The one kind of failure that a user is expected to see."""


class JitError(Exception):
    """The job could not be done. The message gives the cause and the remedy, on one line."""
