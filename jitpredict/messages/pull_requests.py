"""The pull request that a commit lands, and those that a message names as the cause of a defect."""

from jitpredict.messages.citations import url_project
from jitpredict.messages.subjects import says_fix
from jitpredict.messages.words import MAX_MESSAGE, regex, rule, words_of

_NUMBER = r"(\d{1,9})\b"
_LANDS = (
    rf"\A(?:Merge pull request #|Merge (?:PR )?#|Auto merge of #|Merged PR |Pull request #){_NUMBER}",
    rf"\A.*\((?:[#!]|GH-){_NUMBER}\)[ .]*$",
    rf"^See merge request \S*!{_NUMBER}",
)
_CITES = rf"(?:[#!]|\b(?i:gh-|PR ?|MR ?|pull request )|/pull/|/merge_requests/|/pull-requests/){_NUMBER}"
_MAY_CITE = r"\d(?:(?<=[#!/rR-]\d)|(?<=[rRtT] \d))"
"""Far quicker to look for, since it begins with a digit."""
_NEAR = 200


def landed_request(message: str) -> int | None:
    """As the host writes it into a merge or a squashed commit."""
    if not regex(_MAY_CITE).search(message):
        return None
    for pattern in _LANDS:
        if found := regex(f"(?m){pattern}").search(message[:MAX_MESSAGE]):
            return int(found[1])
    return None


def blamed_requests(message: str) -> list[str]:
    """Each as "#123", or as "#123 owner/name" where the message says whose it is."""
    if not regex(_MAY_CITE).search(message):
        return []
    message, own = message[:MAX_MESSAGE], landed_request(message)
    blamed, blamed_until = [], 0
    for found in regex(_CITES).finditer(message):
        before, after = message[max(0, found.start() - _NEAR) : found.start()], message[found.end() :][:_NEAR]
        is_tag = found[0][0] in "#!" and before.endswith(" (") and regex(r"\)\s*?(?:\n|$)").match(after)
        if int(found[1]) == own or is_tag or after.startswith("](http"):  # A link's URL says whose it is.
            continue
        before, project = _without_project(before, found[0])
        is_listed = blamed_until and regex(r",? (?:and )?").fullmatch(message, blamed_until, found.start())
        if is_listed or _is_blamed(before, after, says_fix(message)):
            blamed.append(f"#{int(found[1])} {project}".rstrip())
            blamed_until = found.end()
    return list(dict.fromkeys(blamed))


def _without_project(before: str, citation: str) -> tuple[str, str]:
    """Splits off the start of a URL, or the "owner/name" of "owner/name#123"."""
    if citation.startswith("/"):
        return regex(r"\[[^\[\]]*\]\($").sub("", before.rpartition("http")[0]), url_project(before)
    project = regex(r"[^\w./-]").split(before)[-1]
    if project.upper() in ("", "PR", "MR"):
        return before, ""
    return before.removesuffix(project), url_project(project)


def _is_blamed(before: str, after: str, in_fix: bool) -> bool:
    """The wording must be plainer than for a hash, since a number is mostly an issue or related work."""
    words = words_of(regex(r'\n\r?\n|\n\s*[*-] |[.;]\s|"').split(before)[-1])
    verb = [word for word in words_of(regex(r"\n\r?\n|[.,;:]").split(after)[0]) if word != b"has"]
    in_fix = in_fix or rule("harm").found(words) or b"bug" in words
    while words:
        if rule("request at fault").ends(words) or (in_fix and rule("request at fault in a fix").ends(words)):
            return True
        if not (rule("request filler").ends(words) or words[-1].isdigit()):
            break
        words.pop()
    if rule("cites an issue").ends(words):
        return False
    return rule("did harm").starts(verb) or (in_fix and rule("did harm in a fix").starts(verb))
