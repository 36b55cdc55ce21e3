"""The trailers `Risk-Accepted: <reason>` and `Risk-Accepted: [ID ID] <reason>`."""

import re
from collections.abc import Iterable, Iterator

from jitpredict.wording import shortened

TRAILER = "Risk-Accepted"
_MAX_REASON = 500
# Any line counts, not only the last paragraph: a squash merge buries trailers, git's indents them,
# and GitHub's lists each subject after a bullet.
_LINE = re.compile(rf"(?:^|\n)( *+)(?:[*-] )?{TRAILER}[ \t]*:(.*(?:\n\1[ \t]+\S.*)*)", re.IGNORECASE)
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
# A bracket that holds only a ticket, an address or a label such as [hotfix] is part of a plain reason.
_TICKET = r"(?![0-9a-f]++-)[A-Za-z]\w*+-\d++|[#!]\d{1,5}+|\w++://[^\s\]]++|(?![a-f]*+\b|ids?\b)[a-z]{3,}+\b"
_TICKETS = re.compile(rf"\[(?:(?:{_TICKET})[, ]*+)++\]", re.IGNORECASE)
_ID = re.compile(r"[0-9a-f]{7}")
_CLAUSE_END = re.compile(r"[,;:!?(|]|\.(?!\w)| [-\u2013\u2014]+ ")
# A ticket's number or an address in brackets is a reason; other words in brackets wait to be replaced.
_BLANK = re.compile(r"<[^<>\d@/]*>|\[[^][\d]*\]|\$?\{[^\d]*\}|^\([^()\d]*\)$|\(#\d+\)$")
_NO_REASON = re.compile(
    r"n|no|nope|not|never|none|nil|null|false|0|off|n ?a|not (yet|accepted|applicable|needed|required)"
    r"|(not yet|no risk) accepted|denied|declined|refused|rejected|pending|todo|tbd|tba|fixme|x+"
    r"|y(es)? (or )?no?|true (or )?false|why|placeholder"
    r"|((add|enter|give|insert|put|write) )?((a|the|your) )?"
    r"(reason|justification|explanation)( goes)?( here)?"
)


def trailer(ids: Iterable[str] = ()) -> str:
    """For a user to complete."""
    listed = " ".join(ids)
    return f"{TRAILER}: [{listed}] <reason>" if listed else f"{TRAILER}: <reason>"


def accepted_reason(message: str) -> str | None:
    """That of the first plain trailer whose reason is neither a refusal nor a template's placeholder."""
    for text in _values(message):
        if not _lists_ids(text) and _accepts(text[:_MAX_REASON]):
            return shortened(text, _MAX_REASON)
    return None


def accepted_hazards(message: str) -> dict[str, str]:
    """The reason for each id. A malformed id accepts nothing."""
    reasons: dict[str, str] = {}
    for text in filter(_lists_ids, _values(message)):
        listed, _, reason = text[1:].partition("]")
        if _accepts(reason[:_MAX_REASON]):
            ids = filter(_ID.fullmatch, listed.lower().replace(",", " ").split())
            reasons |= dict.fromkeys(ids, shortened(reason.strip(), _MAX_REASON))
    return reasons


def without_ids(message: str) -> str:
    """Without the trailers that list ids, whose reasons say nothing about any other hazard."""
    return _LINE.sub(lambda line: "" if _lists_ids(line[2].strip()) else line[0], message)


def _values(message: str) -> Iterator[str]:
    return (" ".join(line[2].split()) for line in _LINE.finditer(_COMMENT.sub("", message)))


def _lists_ids(text: str) -> bool:
    """Any bracket but a ticket's is taken for ids, so that a mistyped one cannot accept everything."""
    return text.startswith("[") and not _TICKETS.match(text)


def _accepts(reason: str) -> bool:
    """The first clause decides: "no, ask first" refuses, and "no caller yet" is a reason."""
    for clause in _CLAUSE_END.split(_BLANK.sub("", reason.lower())):
        if words := re.findall(r"[^\W_]+", clause):
            return not _NO_REASON.fullmatch(" ".join(words))
    return False
