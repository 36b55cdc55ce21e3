"""How long jobs tell their caller what is going on."""


class Progress:
    """Says nothing. The command line and the hook each have a subclass that writes to stderr."""

    def step(self, task: str, done: int, total: int) -> None:
        pass

    def notice(self, text: str) -> None:
        pass


SILENT = Progress()
