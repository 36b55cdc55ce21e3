"""Whether a message says that its commit takes something back or away."""

from collections.abc import Iterable

from jitpredict.messages.subjects import is_revert, says_fix, split_subject
from jitpredict.messages.words import MAX_MESSAGE, regex
from jitpredict.source.words import name_parts, word_set

_REVERTS_COMMIT = (
    r"(?i)\brevert(?:s|ed|ing)?\b(?: (?:the|most|parts?|some|of|commits?|pr))* (?:\S*#\d|[0-9a-f]{7,}\b)"
)
_REVERTED_MERGE = r"This reverts commit ([0-9a-f]{40,}), reversing\s+changes made to ([0-9a-f]{40,})"
_REVERT = word_set("revert reverts reverted reverting backout")
_UNDO = word_set("undo undoes undid rollback")
_TWO_WORDS = {(b"back", b"out"), (b"backed", b"out"), (b"roll", b"back"), (b"rolled", b"back")}
_PAST_WORK = word_set("change changes commit commits pr merge patch fix last previous recent")
_AT_RUN_TIME = word_set("if when on after unless button")
"""With one of these, "revert" tells what the program does."""
_HEDGES = word_set("partially partly temporarily partial")
_REMOVES = (
    r"(?i)\b(?:remov(?:e[sd]?|ing|al of)|drop(?:s|ped|ping)?|delet(?:e[sd]?|ing)|revert(?:s|ed|ing)?|undo"
    r"|get(?:ting)? rid of|roll ?back|back out|no longer|no need (?:to|for)|stop|don'?t|do not|disable"
    r"|untrack|prune|retire)\b(.*?)(?=[;:]|\. | (?:from|in|on|when|if|so|because|since|to) |\n|$)"
)
"""Its group is what is removed, without the place that it is removed from."""
_REMOVES_TESTS = (
    r"(?im)(?<!not )(?<!n't )(?<!never )"
    r"\b(?:remov(?:e[sd]?|ing|al of)|drop(?:s|ped|ping)?|delet(?:e[sd]?|ing)|prune[sd]?|retire[sd]?|rid of)"
    r"(?: (?!(?:from|in|on|of|for|to|by|with|and|so|that|when|across|between|during) )\S*[^\s;:,.]){0,6}?"
    r" (?:(?:tests|specs|test cases?)(?![\w/'-])"
    r"|(?:test|spec)(?=$|[.,;](?!\w)| [(`]| (?:its|that|which|for|of|and|from|in|as|because)\b))"
)
"""The tests must be what goes: "Remove sleeps from tests" and "Drop the test helper" do not match."""
_OBJECT_WORDS, _STEM = 7, 5
_VAGUE = frozenset(
    name_parts(
        "add added and are bug chore code feat file fix fixed fixes for from index main new not old self src"
        " test tests that the this unused update use when with"
    )
)


def declares_revert(message: str) -> bool:
    """As git words it, or as a person would. "Add an undo button" and "Roll back on error" do not."""
    subject = message.partition("\n")[0]
    if is_revert(message) or regex(_REVERTS_COMMIT).search(message[:MAX_MESSAGE]):
        return True
    prefixes, words = split_subject(subject)
    if prefixes and prefixes[0][0] in _REVERT:
        return True
    words = [word for word in words if word not in _HEDGES]
    if not words or not _AT_RUN_TIME.isdisjoint(words):
        return False
    undoes = words[0] in _UNDO or tuple(words[:2]) in _TWO_WORDS
    return words[0] in _REVERT or (undoes and not _PAST_WORK.isdisjoint(words))


def reverted_merges(message: str) -> list[tuple[str, str]]:
    """Each merge that `git revert -m` took back, with the parent that it kept."""
    return regex(_REVERTED_MERGE).findall(message[:MAX_MESSAGE])


def names_removal(message: str, names: Iterable[str]) -> bool:
    """Whether it says that it removes something, and calls that by a word of these names."""
    objects = (name_parts(found)[:_OBJECT_WORDS] for found in regex(_REMOVES).findall(message[:MAX_MESSAGE]))
    removed = _stems(word for words in objects for word in words)
    return bool(removed) and not removed.isdisjoint(_stems(name_parts(" ".join(names))))


def removes_tests(message: str) -> bool:
    return bool(regex(_REMOVES_TESTS).search(message[:MAX_MESSAGE]))


def fixes_again(message: str, fix: str) -> bool:
    """Whether its subject says that it is a fix, of something that the subject of an earlier `fix` names."""
    subject = message.partition("\n")[0]
    ours, theirs = (_stems(name_parts(b" ".join(split_subject(each)[1]).decode())) for each in (subject, fix))
    return not ours.isdisjoint(theirs) and says_fix(subject)


def _stems(words: Iterable[str]) -> set[str]:
    return {word[:_STEM].removesuffix("s") for word in words if len(word) > 2 and word not in _VAGUE}
