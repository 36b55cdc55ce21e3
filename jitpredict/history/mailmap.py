"""Who wrote a commit, after `.mailmap`."""


class Mailmap:
    def __init__(self, text: str) -> None:
        self._emails: dict[tuple[str, str], str] = {}
        for line in text.lower().splitlines():
            parts = [] if line.startswith("#") else [part.partition("<") for part in line.split(">")[:-1]]
            if len(parts) >= 2:
                (_, _, proper), (name, _, email) = parts[:2]
                self._emails[name.strip(), email] = proper

    def author(self, name: str, email: str) -> str:
        """One identity for each person: the canonical address in lower case, or the name if there is none."""
        name, email = name.lower(), email.lower()
        return self._emails.get((name, email)) or self._emails.get(("", email)) or email or name
