"""Whether a subject is about typos, docs, lint, builds or tests, which authors also say that they "fix"."""

from jitpredict.messages.words import rule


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
