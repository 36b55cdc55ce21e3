"""What a subject line and a body say about the kind of change."""

from functools import lru_cache
from itertools import pairwise

from jitpredict.labels.words import MAX_MESSAGE, MAX_SUBJECT, regex, rule, words_of

FIX, NEW_WORK, CHORE, UNCLEAR = range(4)

_PREFIX = r" *(?:\[?[A-Z][A-Z0-9]++-\d++[\].:, -]*|\[([^\]]*+)\]:?|([^ :(]++(?:\([^)]*+\))?!?) ?:(?!:))"
_EXCEPTION = r"[a-zO](?:Exception|Error) (?:in|when|on|while|if|with|during|from|after|thrown)\b"
_FIXES_ISSUE = (
    r"\bfix(?:e[sd])?:? (?:issue |bug |github issue )?(?:[\w./-]{0,99}+#\d|https?:|[a-z]{2,20}+-\d)"
)
_FIX_BEYOND_ASCII = (
    "[🐛🚑]|修复|修復|修正|バグ|不具合|버그|[Ии]справ|[Вв]иправ|[Cc]orreção|[Cc]orrección|[Cc]orrigé"
)
_RELEASE = r"(?i)(?:^|\bversion |\brelease )v?\d+\.\d+(?:\.\d|\W*$)"
_FIXES_COMMIT = r"(?m)^Fixes: +(?:commit )?[0-9a-f]{7}"


def says_fix(message: str) -> bool:
    subject, _, body = message[:MAX_MESSAGE].lstrip().partition("\n")
    verdict = read_subject(subject)
    if verdict == UNCLEAR:
        return _body_says_fix(body)
    # A trailer that names the commit at fault outweighs an "Add ..." subject, but not a typo or a `docs:`.
    return verdict == FIX or (verdict == NEW_WORK and _has_fixes_trailer(body))


def is_typed_fix(subject: str) -> bool:
    """Whether a prefix such as `fix:` or `BUG/MINOR:` says so."""
    return any(map(rule("fix type").starts, _split_prefixes(subject[:MAX_SUBJECT])[0]))


def may_be_chore(message: str) -> bool:
    """Whether only the diff can tell "fix comment about locks" from "fix comment parsing"."""
    return rule("maybe chore object").found(words_of(message.lstrip()[:MAX_SUBJECT].partition("\n")[0]))


def is_revert(message: str) -> bool:
    return message.startswith(('Revert "', 'Reapply "'))


def is_tidying(subject: str) -> bool:
    words = _split_prefixes(subject[:MAX_SUBJECT])[1]
    return rule("reworking").starts(words) or rule("tidying").found(words)


@lru_cache(maxsize=1)  # Each message is asked about more than once.
def read_subject(subject: str) -> int:
    subject = subject[:MAX_SUBJECT]
    if subject.startswith(("fixup!", "squash!", "amend!", "Merge branch ", "Merge remote-tracking ")):
        return CHORE
    if is_revert(subject):
        if subject.startswith("Reapply") or subject[8:].startswith('Revert "'):
            return NEW_WORK
        return CHORE if is_chore(*_split_prefixes(subject[8:])) else FIX
    prefixes, words = _split_prefixes(subject)
    if prefixes and prefixes[0][0] == b"bug" and rule("severity").ends(prefixes[0]):
        return FIX
    typed = any(map(rule("fix type").starts, prefixes))
    if is_chore(prefixes, words, typed):
        return CHORE
    if typed:
        return FIX
    # HAProxy's `MINOR: area:` marks what is not a bug, but Apache's `MINOR:` only means "no ticket".
    if prefixes and prefixes != [[b"minor"]] and rule("other type").starts(prefixes[0]):
        return CHORE
    if rule("new work").starts(words):
        # "Fixes #12" only closes an issue, which may have asked for the new work.
        kept = [word for word, after in pairwise([*words, b""]) if word != b"fixes" or not after.isdigit()]
        return FIX if rule("fix within new work").found(kept) else NEW_WORK
    if rule("false friend").found(words):
        words = [word for word in words if word not in (b"fixed", b"bug")]
    is_fix = (
        rule("fix").found(words)
        or rule("harm").found(words)
        or rule("symptom").found(words)
        or (rule("guard").starts(words) and not rule("economy").found(words))
        or any(map(rule("fix").found, prefixes))
        or _names_exception(subject, words)
        or (not subject.isascii() and regex(_FIX_BEYOND_ASCII).search(subject))
    )
    if is_fix:
        return FIX
    # A release's body lists the fixes that it ships.
    return NEW_WORK if "." in subject and regex(_RELEASE).search(subject) else UNCLEAR


def _split_prefixes(subject: str) -> tuple[list[list[bytes]], list[bytes]]:
    """`[tag] KEY-1 type(scope): area: text` gives the words of each tag, type and area, and of the text."""
    prefixes = []
    at = 0
    if ":" in subject or "-" in subject or "[" in subject:
        while found := regex(_PREFIX).match(subject, at):
            at = found.end()
            words = words_of(found[1] or found[2] or "")
            if words and b"skip" not in words:  # [ci skip]
                prefixes.append(words)
    return prefixes, words_of(subject[at:])


def is_chore(prefixes: list[list[bytes]], words: list[bytes], typed: bool = False) -> bool:
    """Whether the change is to something other than the product's behaviour. `typed`: it says `fix:`."""
    for prefix in prefixes:
        area = [word.rstrip(b"0123456789") for word in prefix]
        if rule("other area").found(area) or (not typed and rule("other area, untyped").found(area)):
            return True
    if rule("test only").found(words) and rule("test only").found(rule("next change").before(words)):
        return True
    if rule("maybe chore object").found(words) and _is_vague(words):
        return True
    if not (rule("chore").found(words) or rule("chore object").found(words)):
        return False
    if rule("harm").found(words) and not rule("test noun").ends(rule("clause").before(words)):
        return False
    change = rule("next change").before(words)
    if rule("chore").found(change) or (b"in" in change and rule("test noun").ends(change)):
        return True
    head = rule("clause").before(change)
    if typed and not rule("test noun").found(head):
        return rule("chore object").ends(head)
    return rule("chore object").found(head) and not rule("behaviour").found(head)


def _is_vague(words: list[bytes]) -> bool:
    """As "fix formatting in the parser" is, and "fix the formatting of dates" is not."""
    head = rule("clause").before(words[: words.index(b"in")] if b"in" in words else words)
    named = {word for word in head if not word.isdigit()} - rule("vague").words
    return bool(named) and named <= rule("maybe chore object").words and not rule("harm").found(words)


def _names_exception(subject: str, words: list[bytes]) -> bool:
    """As in "ClassCastException in Foo", but not "Throw IOException on close"."""
    if "Exception " not in subject and "Error " not in subject:
        return False
    return not rule("raising").starts(words) and bool(regex(_EXCEPTION).search(subject))


def _body_says_fix(body: str) -> bool:
    words = words_of(body)
    if rule("fix in body").found(words) or rule("harm").found(words):
        return True
    if not rule("fix").found(words):
        return False
    return bool(regex(_FIXES_ISSUE).search(body.lower())) or _has_fixes_trailer(body)


def _has_fixes_trailer(body: str) -> bool:
    return "Fixes:" in body and bool(regex(_FIXES_COMMIT).search(body))
