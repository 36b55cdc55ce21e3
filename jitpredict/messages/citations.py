"""The commits and the issues that a message cites."""

from jitpredict.messages.subjects import says_fix
from jitpredict.messages.words import MAX_MESSAGE, regex, rule, words_of

_HASH = r"(?<![\w#=.-])(?:[\w.-]{1,40}-g)?([0-9a-f]{7,64})(?![\w@-])"  # maybe as `git describe` prints it
_TITLE = r'[\s,:`]{0,9}(?:\("(?s:.{0,200}?)"\)|\((?:[^()]|\(\)){0,200}\)|"[^"]{0,200}")?'
_ISSUE = (
    r"(?=[#/gA-Z])"  # Only for speed.
    r"(?:(?:(?<![\w&/])#|\b(?:GH|gh)-|/issues/)(\d{1,9})\b|\b([A-Z][A-Z0-9_]{1,19})-(\d{1,9})\b)"
)
_CLOSING = r"(?i)\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?)(?: issue| bug)?:?\s+\S*\Z"
_NOT_PROJECTS = frozenset(("UTF", "SHA", "ISO", "RFC", "CVE", "CWE", "AES", "TLS", "HTTP", "UCS", "PEP"))
_HEX_RUNS = bytes(120 if chr(code) in "0123456789abcdef" else 32 for code in range(256))


def references(message: str) -> list[str]:
    """Prefixes of the hashes that a message names as the commit at fault, in order."""
    message = message[:MAX_MESSAGE]
    if message.encode("ascii", "replace").translate(_HEX_RUNS).find(b"x" * 7) < 0:
        return []
    in_fix = says_fix(message)
    hashes: dict[str, None] = {}
    blamed_until = quoted_until = 0
    for found in regex(_HASH).finditer(message):
        start, end = found.span()
        if start < quoted_until:  # inside the quoted subject of the hash before
            continue
        before = message[max(0, start - 200) : start]
        if before.endswith(("/commit/", "/commits/")):
            before = before.rpartition("http")[0]
        elif before.endswith(("/", "@")):
            continue
        title = regex(_TITLE).match(message, end)
        end = title.end() if title else end
        quoted_until = end if '"' in message[start:end] else 0
        between = words_of(message[blamed_until:start]) if hashes and start - blamed_until < 20 else [b"far"]
        is_listed = {b"and", b"commit"}.issuperset(between)
        # What a fix's subject, or the first words of its body, say about a commit is how the defect arose.
        leads = in_fix and len(words_of(message[:start].partition("\n")[2][:200])) <= 3
        if is_listed or _is_blamed(before, message[end : end + 60], in_fix, leads):
            hashes[found[1]] = None
            blamed_until = end
    return list(hashes)


def _is_blamed(before: str, after: str, in_fix: bool, leads: bool) -> bool:
    sentence = before.rpartition("\n\n")[2].replace(".\n", ". ").rpartition(". ")[2]
    words = words_of(sentence)
    verb = [word for word in words_of(after.partition("\n\n")[0].partition(".")[0]) if word != b"has"][:2]
    skipped: list[bytes] = []
    while words:
        if rule("at fault").ends(words):
            # "Fixed in abc1234" and "the fix from abc1234" name a cure.
            is_cure = words[-1].startswith((b"fix", b"revert")) and rule("means").found(skipped)
            return not is_cure
        if in_fix and rule("at fault in a fix").ends(words):
            return True
        if not (rule("filler").ends(words) or words[-1][-1:].isdigit()):
            break
        skipped.append(words.pop())
    if rule("did harm").starts(verb) or (in_fix and rule("did harm in a fix").starts(verb)):
        return True
    if not leads or rule("innocent").found([*words[-2:], *verb]):
        return False
    return bool(verb) if not words else b"from" in skipped


def issue_keys(message: str) -> list[str]:
    """The issues that a message cites, as "#123" or "PROJ-123", in order.

    A URL may be another project's, so it gives "#123 owner/name", and " closed" after a word like "Fixes".
    """
    if "#" not in message and "/issues/" not in message and not regex(r"-\d").search(message):
        return []  # Only for speed.
    keys = []
    for found in regex(_ISSUE).finditer(message[:MAX_MESSAGE]):
        number, project, serial = found.groups()
        if found[0].startswith("/"):
            before = message[max(0, found.start() - 200) : found.start()]
            closed = " closed" if regex(_CLOSING).search(before) else ""
            keys.append(f"#{int(number)} {url_project(before)}{closed}")
        elif number and not message.startswith(("](http", "</a>"), found.end()):  # A link's URL says whose.
            keys.append(f"#{int(number)}")
        elif project and project not in _NOT_PROJECTS:
            keys.append(f"{project}-{serial}")
    return list(dict.fromkeys(keys))


def url_project(start: str) -> str:
    """The "owner/name" that ends what stands before "/issues/" in a URL."""
    return "/".join(regex(r"[^\w.-]+").split(start.lower().removesuffix("/-"))[-2:])
