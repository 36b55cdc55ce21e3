"""The `Risk-Accepted: <reason>` trailer."""

import re

from jitpredict.wording import shortened

TRAILER = "Risk-Accepted"
_MAX_REASON = 500
# Any line counts, not only the last paragraph: a squash merge buries trailers, git's indents them,
# and GitHub's lists each subject after a bullet.
_LINE = re.compile(rf"(?:^|\n)( *+)(?:[*-] )?{TRAILER}[ \t]*:(.*(?:\n\1[ \t]+\S.*)*)", re.IGNORECASE)
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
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


def accepted_reason(message: str) -> str | None:
    """The first reason that is neither a refusal nor a template's placeholder."""
    for match in _LINE.finditer(_COMMENT.sub("", message)):
        reason = " ".join(match[2].split())
        if _accepts(reason[:_MAX_REASON]):
            return shortened(reason, _MAX_REASON)
    return None


def _accepts(reason: str) -> bool:
    """The first clause decides: "no, ask first" refuses, and "no caller yet" is a reason."""
    for clause in _CLAUSE_END.split(_BLANK.sub("", reason.lower())):
        if words := re.findall(r"[^\W_]+", clause):
            return not _NO_REASON.fullmatch(" ".join(words))
    return False
