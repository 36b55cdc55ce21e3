"""What a commit message says: whether it fixes a defect, which commit was at fault, which issues it cites."""

import re
from functools import cache

from jitpredict.labels.fix_words import RULES

_MAX_SUBJECT = 300
_MAX_MESSAGE = 20_000
_LONG_LIVED_BRANCHES = ("main", "master", "trunk", "develop", "dev", "next", "stable", "maint", "maintenance")
_NOT_PROJECTS = frozenset(("UTF", "SHA", "ISO", "RFC", "CVE", "CWE", "AES", "TLS", "HTTP", "UCS", "PEP"))
_TO_WORDS = bytes(code if chr(code).isalnum() and code < 128 else 32 for code in range(256)).lower()

_compiled = cache(re.compile)


def _words(text: str) -> list[bytes]:
    return text.encode("ascii", "ignore").translate(_TO_WORDS, b"'").split()


class _Rule:
    """A row of the table. Phrases are looked for only where their longest word occurs."""

    def __init__(self, name: str) -> None:
        entries = RULES[name].encode().split()
        self.words = frozenset(entry for entry in entries if b"_" not in entry)
        self._phrases: dict[bytes, list[bytes]] = {}
        for entry in entries:
            if b"_" in entry:
                self._phrases.setdefault(max(entry.split(b"_"), key=len), []).append(b"_%b_" % entry)
        self._triggers = self.words.union(self._phrases)

    def found(self, words: list[bytes]) -> bool:
        if self._triggers.isdisjoint(words):
            return False
        if not self.words.isdisjoint(words):
            return True
        joined = b"_%b_" % b"_".join(words)
        return any(
            phrase in joined for word in self._triggers.intersection(words) for phrase in self._phrases[word]
        )

    def ends(self, words: list[bytes]) -> bool:
        return self.found(words[-1:]) or (self.found(words[-2:]) and not self.found(words[-2:-1]))


_rule = cache(_Rule)


class FixRules:
    """`patterns` mark more messages as fixes; `not_patterns` overrule them and the built-in rules."""

    def __init__(self, patterns: tuple[str, ...] = (), not_patterns: tuple[str, ...] = ()) -> None:
        self._own = [(pattern, False) for pattern in not_patterns] + [(pattern, True) for pattern in patterns]

    def is_fix(self, message: str) -> bool:
        verdict = self._own_verdict(message)
        return _is_fix(message) if verdict is None else verdict

    def marks_branch(self, merge_message: str) -> bool:
        """Whether a merge says that the commits it brings in are a fix."""
        branch, title = _read_merge(merge_message)
        if _is_long_lived(branch):
            return False
        verdict = self._own_verdict(f"{merge_message}\n{branch}")
        return _is_fix_branch(branch, title) if verdict is None else verdict

    def _own_verdict(self, message: str) -> bool | None:
        if not self._own:
            return None
        from jitpredict.safe_regex import FLAGS, clip

        text = clip(message)
        return next(
            (verdict for pattern, verdict in self._own if _compiled(pattern, FLAGS).search(text)), None
        )


def _is_fix(message: str) -> bool:
    subject, _, body = message[:_MAX_MESSAGE].lstrip().partition("\n")
    verdict = _read_subject(subject[:_MAX_SUBJECT])
    if verdict is None:
        return _body_says_fix(body)
    # A trailer that names the commit at fault outweighs an "Add ..." subject, but not a typo or a `docs:`.
    return verdict == "fix" or (verdict == "new work" and _has_fixes_trailer(body))


def _read_subject(subject: str) -> str | None:
    """One of "fix", "new work" and "chore", or None if the subject does not tell."""
    if subject.startswith(("fixup!", "squash!", "amend!", "Merge branch ", "Merge remote-tracking ")):
        return "chore"
    if subject.startswith('Revert "'):
        return "chore" if _is_chore(*_split_prefixes(subject[8:])) else "fix"
    prefixes, words = _split_prefixes(subject)
    if _is_chore(prefixes, words):
        return "chore"
    if any(_rule("fix type").found(prefix[:1]) for prefix in prefixes):
        return "fix"
    if prefixes and _is_other_type(prefixes[0], subject):
        return "chore"
    opening = words[:1]
    if _rule("new work").found(opening):
        cures = _rule("omission").found(words) or any(
            _rule("fix").found(words[at + 1 : at + 2]) or word in (b"avoid", b"prevent")
            for at, word in enumerate(words)
            if word in (b"and", b"to", b"avoid", b"prevent", b"add", b"added")
        )
        return "fix" if cures or b"fixes" in words else "new work"
    if b"fixed" in words[1:] or words[:2] == [b"fixed", b"size"]:
        words = _without_adjective_fixed(words)
    says_fix = (
        _rule("fix").found(words)
        or _rule("harm").found(words)
        or _rule("symptom").found(words)
        or _rule("omission").found(words)
        or opening in ([b"revert"], [b"reverted"], [b"reverting"])
        or any(_rule("fix").found(prefix) for prefix in prefixes)
        or _names_exception(subject, opening)
    )
    return "fix" if says_fix else None


def _split_prefixes(subject: str) -> tuple[list[list[bytes]], list[bytes]]:
    """`[tag] KEY-1 type(scope): area: text` gives the words of each tag, type and area, and of the text."""
    prefixes = []
    at = 0
    if ":" in subject or "-" in subject or "[" in subject:
        prefix = _compiled(
            r" *(?:\[?[A-Z][A-Z0-9]++-\d++[\].:, -]*|\[([^\]]*+)\]:?|([^ :(]++(?:\([^)]*+\))?!?) ?:(?!:))"
        )
        while found := prefix.match(subject, at):
            at = found.end()
            words = _words(found[1] or found[2] or "")
            if words and words not in ([b"ci", b"skip"], [b"skip", b"ci"]):
                prefixes.append(words)
    return prefixes, _words(subject[at:])


def _is_other_type(prefix: list[bytes], subject: str) -> bool:
    # HAProxy's `MINOR:` marks what is not a bug, but Apache's `MINOR: Fix ...` only means "no ticket".
    if prefix[0] == b"minor" and subject.count(":") < 2:
        return False
    return _rule("other type").found(prefix[:1])


def _is_chore(prefixes: list[list[bytes]], words: list[bytes]) -> bool:
    for prefix in prefixes:
        if _rule("other area").found([word.rstrip(b"0123456789") for word in prefix]):
            return True
    clauses = _rule("clause").words
    if _rule("test only").found(words) and b"and" not in words and not _fix_then_test(words):
        return True
    if not (_rule("chore").found(words) or _rule("chore object").found(words)) or _rule("harm").found(words):
        return False
    end = next((at for at, word in enumerate(words) if at and word in clauses), len(words))
    first_thing = words[: words.index(b"and")] if b"and" in words else words
    if _rule("chore").found(first_thing):
        return True
    head = words[:end]
    return _rule("chore object").found(head) and not (_rule("behaviour").found(head) or _fix_then_test(head))


def _fix_then_test(words: list[bytes]) -> bool:
    """As in "Fix the parser, add tests"."""
    return b"add" in words[2:] or b"added" in words[2:]


def _without_adjective_fixed(words: list[bytes]) -> list[bytes]:
    nouns = (b"size", b"width", b"length", b"point", b"buffer", b"number", b"string", b"set", b"value")
    return [
        word
        for before, word, after in zip([b"", *words], words, [*words[1:], b""], strict=False)
        if word != b"fixed" or (before not in (b"a", b"use", b"the") and after not in nouns)
    ]


def _names_exception(subject: str, opening: list[bytes]) -> bool:
    """As in "ClassCastException in Foo", but not "Throw IOException on close"."""
    if "Exception" not in subject and "Error" not in subject:
        return False
    named = _compiled(r"[a-zO](?:Exception|Error) (?:in|when|on|while|if|with|during|from|after|thrown)\b")
    return opening not in ([b"throw"], [b"raise"], [b"use"], [b"remove"]) and bool(named.search(subject))


def _body_says_fix(body: str) -> bool:
    words = _words(body)
    if not words:
        return False
    if _rule("fix in body").found(words) or _rule("harm").found(words):
        return True
    closes = r"(?i)\bfix(?:e[sd])?:? +(?:issue +|bug +)?(?:[\w./-]*+#\d|https?:|gh-\d|[a-z]++-\d)"
    return _rule("fix").found(words) and (bool(_compiled(closes).search(body)) or _has_fixes_trailer(body))


def _has_fixes_trailer(body: str) -> bool:
    return "Fixes:" in body and bool(_compiled(r"(?m)^Fixes: +(?:commit )?[0-9a-f]{7}").search(body))


def _read_merge(message: str) -> tuple[str, str]:
    """The merged branch's name and the title of its pull request; either may be empty."""
    subject, _, body = message[:_MAX_MESSAGE].strip().partition("\n")
    subject = subject[:_MAX_SUBJECT].strip()
    title = body.strip().partition("\n")[0][:_MAX_SUBJECT]
    merge = _compiled(
        r"Merged? (?:pull request #\d+ (?:in \S+ )?from (?:[^\s/:]+[/:](?=\S+$))?|in |tag |"
        r"(?:remote(?:-tracking)? )?branch(?:es)? )?['\"]?([^\s'\"]+)"
    ).match(subject)
    if not merge:
        return "", subject
    if subject.startswith("Merged PR "):
        return "", subject.partition(":")[2].strip()
    if subject.startswith('Merge "'):
        return "", subject[7:]
    is_pull = " of " in subject and subject.endswith(f" into {merge[1]}")
    if is_pull or subject.startswith("Merge tag "):
        return "main", ""
    return merge[1], "" if title.startswith(("#", "* ", "Conflicts")) else title


def _is_long_lived(branch: str) -> bool:
    name = branch.lower().rpartition("/")[2]
    if _rule("fix type").found(_words(branch)[:1]) and name not in _LONG_LIVED_BRANCHES:
        return False
    release = (
        r"(?:release|rel|stable|maint|branch|support)?[-_]?v?\d+(?:[._](?:\d+|x))+(?:[-_][a-z]+)?|releases?"
    )
    return name in _LONG_LIVED_BRANCHES or bool(branch and _compiled(release).fullmatch(name))


def _is_fix_branch(branch: str, title: str) -> bool:
    verdict = _read_subject(title)
    if verdict in ("fix", "chore"):
        return verdict == "fix"
    words = _words(branch)
    kinds = [_words(part) for part in branch.split("/")[:-1]]
    if any(_rule("other type").found(kind) for kind in kinds) or _is_chore(kinds, words):
        return False
    return _rule("fix").found([word.rstrip(b"0123456789") for word in words])


def references(message: str) -> list[str]:
    """Prefixes of the hashes that a message names as the commit at fault, in order."""
    message = message[:_MAX_MESSAGE]
    hashes: dict[str, None] = {}
    in_fix = None
    blamed_until = -1
    for found in _compiled(r"(?<![\w#=@.-])(?:[\w.-]{1,40}-g)?([0-9a-f]{7,64})(?![\w@-])").finditer(message):
        start, end = found.span()
        before = message[max(0, start - 200) : start]
        if before.endswith("/"):
            if not before.endswith(("/commit/", "/commits/")):
                continue
            before = before.rpartition("http")[0]
        title = _compiled(r'[\s,:]{0,9}(?:\("(?s:.{0,200}?)"\)|\([^()]{0,200}\)|"[^"]{0,200}")?').match(
            message, end
        )
        end = title.end() if title else end
        if in_fix is None:
            in_fix = _is_fix(message)
        listed = 0 <= start - blamed_until < 20 <= 20 + blamed_until and _words(
            message[blamed_until:start]
        ) in ([], [b"and"], [b"and", b"commit"])
        if listed or _blames(before, message[end : end + 40], in_fix):
            hashes[found[1]] = None
            blamed_until = end
    return list(hashes)


def _blames(before: str, after: str, in_fix: bool) -> bool:
    words = _words(before.rpartition("\n\n")[2].rpartition(". ")[2])
    verb = [word for word in _words(after.partition("\n\n")[0]) if word not in (b"which", b"has")][:1]
    if _rule("did harm").found(verb) or (in_fix and _rule("did harm in a fix").found(verb)):
        return True
    skipped: list[bytes] = []
    while words:
        if _rule("at fault").ends(words):
            # "Fixed in abc1234" and "the fix from abc1234" name a cure.
            return not words[-1].startswith((b"fix", b"revert")) or {
                b"in",
                b"by",
                b"with",
                b"from",
            }.isdisjoint(skipped)
        if in_fix and _rule("at fault in a fix").ends(words):
            return True
        if not (_rule("filler").found(words[-1:]) or words[-1][-1:].isdigit()):
            break
        skipped.append(words.pop())
    return False


def issue_keys(message: str) -> list[str]:
    """The issues that a message cites, as "#123" or "PROJ-123", in order."""
    keys = _compiled(
        r"(?:(?<![\w&/])#|\b(?:GH|gh)-|/issues/)(\d{1,9})\b|\b([A-Z][A-Z0-9_]{1,19})-(\d{1,9})\b"
    )
    return list(
        dict.fromkeys(
            f"#{int(number)}" if number else f"{project}-{serial}"
            for number, project, serial in keys.findall(message[:_MAX_MESSAGE])
            if project not in _NOT_PROJECTS
        )
    )
