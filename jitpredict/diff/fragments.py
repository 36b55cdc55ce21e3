"""Fragments that start inside a block comment, with its opener out of sight."""

import re
from functools import cache
from itertools import pairwise

_STOP_WORDS = frozenset(b"the that an of to be we it are which will should not and".split())
_KEYWORDS = frozenset(
    b"""and as assert async await case class def del elif else except exec for from global if import in is
    lambda match nonlocal not or print raise return type while with yield""".split()
)
_DOCS = (
    rb"\n[ \t]*+(?:>>> |iex> |julia> |:[a-z]++[ :`]|\.\. [a-z_]|@(?:param|return)\b "
    rb"|(?:Args|Returns|Raises):\r?\n|-----|(?:[-*] )?([A-Za-z][a-z]*+,? [a-z]++(?:,? [a-z]++)+))"
)

_compiled = cache(re.compile)


def blank(text: bytes) -> bytes:
    return b"\n" * text.count(10)


def unopened_comment_end(text: bytes, opener: bytes, closer: bytes) -> int:
    """The offset after a closer that has no opener before it, or 0."""
    at = text.find(closer)
    if at < 0 or text.find(opener, 0, at + 1) >= 0:
        return 0
    end = at + len(closer)
    before = text[text.rfind(b"\n", 0, at) + 1 : at]
    after = text[end:].partition(b"\n")[0]
    if before.lstrip().startswith((b"//", b"#")):
        return 0
    stands_apart = not before.rstrip(b"*")[-1:].strip()
    if after.strip():
        # Not the `*/` of "*/*" or of a cron line.
        is_closer = stands_apart and after[:1].isspace() and not before.count(b'"') % 2
    else:
        is_closer = stands_apart or b"/" not in before or before.lstrip().startswith(b"* ")
    return end if is_closer else 0


def may_be_comment(text: bytes) -> bool:
    """Whether it reads like the middle of a `/* */` comment that has no stars at its margin."""
    if not text.lstrip()[:1].isalpha() or _compiled(rb'[;{/"]').search(text):
        return False
    return any(map(_is_prose, text.split(b"\n")))


def may_be_docs(text: bytes) -> bool:
    """Whether it has a docstring's markup, or two plain names side by side."""
    for sentence in _compiled(_DOCS).findall(b"\n" + text):
        if not sentence:
            return True
        for first, second in pairwise(sentence.split()):
            if first not in _KEYWORDS and first.isalpha() and second.rstrip(b",") not in _KEYWORDS:
                return True
    return False


def _is_prose(line: bytes) -> bool:
    words = line.split()
    return len(words) >= 4 and not _STOP_WORDS.isdisjoint(words) and b"=" not in line


def starred_lines_end(text: bytes) -> int:
    """The offset after the opening lines that read like the middle of a `/* */` comment, or 0."""
    if text.lstrip()[:1] != b"*":
        return 0
    run = _compiled(rb"(?:\s*+\*+(?:[ \t\r][^\n]*+|(?![^\n])))*").match(text)
    end = run.end() if run else 0
    # A comment cannot end without a closer, so code below means that these lines multiply or dereference.
    alone = not text[end:].strip()
    for line in text[:end].split(b"\n"):
        words = line.strip().lstrip(b"*").split()
        if not line.strip():
            continue
        if not words or words[0][:1] in b"@\\<" or (len(words) > 2 and b"".join(words[:3]).isalpha()):
            return end
        aligned_under_opener = (len(line) - len(line.lstrip()) - line.count(b"\t")) % 2
        if alone and (aligned_under_opener or _is_prose(line)) and not words[-1].endswith(b";"):
            return end
    return 0
