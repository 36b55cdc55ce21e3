"""Who wrote a commit, after `.mailmap`."""


class Mailmap:
    def __init__(self, text: str) -> None:
        self._emails: dict[tuple[str, str], str] = {}
        for line in text.lower().split("\n"):
            proper, _, rest = line.partition("<")[2].partition(">")
            name, _, rest = rest.partition("<")
            email, closed, _ = rest.partition(">")
            if proper and closed and not line.startswith("#"):  # Any other line changes a name at most.
                self._emails[name.strip(), email] = proper

    def author(self, name: str, email: str) -> str:
        """One identity for each person: the canonical address in lower case, or the name if there is none."""
        name, email = name.lower(), email.lower()
        return self._emails.get((name, email)) or self._emails.get(("", email)) or email or name
