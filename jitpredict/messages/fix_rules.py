"""What a commit message says: whether it fixes a defect, which commit was at fault, which issues it cites.

The built-in rules are in `subjects`.
"""

from jitpredict.messages.citations import issue_keys, references
from jitpredict.messages.merges import is_fix_branch, read_merge
from jitpredict.messages.subjects import CHORE, may_be_chore, read_subject, says_fix
from jitpredict.messages.words import MAX_MESSAGE

__all__ = ["FixRules", "issue_keys", "references"]


class FixRules:
    """`patterns` mark more messages as fixes; `not_patterns` overrule them and the built-in rules."""

    def __init__(self, patterns: tuple[str, ...] = (), not_patterns: tuple[str, ...] = ()) -> None:
        self._own, self._not_patterns = (*not_patterns, *patterns), not_patterns

    def is_fix(self, message: str, changes_code: bool = True) -> bool:
        verdict = self._own_verdict(message)
        if verdict is None:
            return says_fix(message) and (changes_code or not may_be_chore(message))
        return verdict

    def verdict(self, message: str) -> int:
        """What the subject alone says. To be overruled by `not_patterns` is to be a chore."""
        if self._own_verdict(message) is False:
            return CHORE
        return read_subject(message[:MAX_MESSAGE].lstrip().partition("\n")[0])

    def marks_branch(self, merge_message: str) -> bool:
        """Whether a merge says that the commits it brings in are a fix."""
        merge = read_merge(merge_message)
        if merge is None:
            return False
        verdict = self._own_verdict(merge_message)
        return is_fix_branch(*merge) if verdict is None else verdict

    def _own_verdict(self, message: str) -> bool | None:
        if not self._own:
            return None
        from jitpredict.messages.own_patterns import first_match  # Most hooks need not import it.

        found = first_match(self._own, message)
        return None if found is None else found not in self._not_patterns
