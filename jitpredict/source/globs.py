"""Path patterns as git reads them. pathspec would cost the hook more to import than this costs to run."""

from fnmatch import fnmatchcase


class Glob:
    """One pattern. It is matched a path component at a time, so no pattern can make it backtrack."""

    def __init__(self, pattern: str) -> None:
        self._directories_only = pattern.endswith("/")
        pattern = pattern.rstrip("/")
        self._anchored = "/" in pattern
        self._parts = [_for_fnmatch(part) for part in pattern.removeprefix("/").split("/")]
        if self._anchored and self._parts[-1] == "**":
            self._parts.append("*")

    def matches(self, parts: list[str], is_directory: bool = False) -> bool:
        """Whether the pattern names this very path, given as its components."""
        if self._directories_only and not is_directory:
            return False
        if not self._anchored:
            return _fits(parts[-1], self._parts[0])
        reached = [0]
        for wanted in self._parts:
            if wanted == "**":
                reached = list(range(reached[0], len(parts) + 1))
            else:
                reached = [at + 1 for at in reached if at < len(parts) and _fits(parts[at], wanted)]
            if not reached:
                return False
        return reached[-1] == len(parts)


class GlobList:
    """Patterns as in .gitignore: a directory stands for its files, `!` negates, and the last match wins."""

    def __init__(self, patterns: tuple[str, ...]) -> None:
        self._rules = [
            (Glob(_from_root(pattern.strip().removeprefix("!"))), not pattern.strip().startswith("!"))
            for pattern in reversed(patterns)
        ]

    def covers(self, parts: list[str]) -> bool:
        for glob, verdict in self._rules:
            if any(glob.matches(parts[:end], end < len(parts)) for end in range(1, len(parts) + 1)):
                return verdict
        return False


def _from_root(pattern: str) -> str:
    return pattern[1:] if pattern.startswith("./") else pattern


def _for_fnmatch(part: str) -> str:
    """Git also has backslash escapes, `[^...]`, and `[[:space:]]` for a blank in .gitattributes."""
    characters = iter(part.replace("[[:space:]]", " ").replace("[^", "[!"))
    plain = []
    for character in characters:
        literal = next(characters, "") if character == "\\" else ""
        plain.append(f"[{literal}]" if literal in ("*", "?", "[") else literal or character)
    return "".join(plain)


def _fits(name: str, pattern: str) -> bool:
    # Most patterns are a name or `*.ext`, which need no regular expression compiled.
    tail = pattern.lstrip("*")
    if "*" in tail or "?" in tail or "[" in tail:
        return fnmatchcase(name, pattern)
    return name == pattern if tail == pattern else name.endswith(tail)
