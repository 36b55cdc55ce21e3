"""Whether a message or a merge's branch says that it is a fix, by `subjects` and the user's patterns."""

from jitpredict.messages.subjects import CHORE, FIX, is_chore, may_be_chore, read_subject, says_fix
from jitpredict.messages.words import MAX_MESSAGE, MAX_SUBJECT, regex, rule, words_of

_MERGE = (
    r"Merged? (?:pull request #\d+ (?:in \S+ )?from (?:[^\s/:]+[/:](?=\S+$))?|in |"
    r"(?:remote(?:-tracking)? )?branch(?:es)? )?['\"]?([^\s'\"]+)"
)
_RELEASE_BRANCH = (
    r"(?:(?:release|rel|stable|maint|branch|patches|bugfix)[-_]?)?v?\d+(?:[._](?:\d+|x))+(?:-[a-z]+)?"
)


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
        merge = _read_merge(merge_message)
        if merge is None:
            return False
        verdict = self._own_verdict(merge_message)
        return _is_fix_branch(*merge) if verdict is None else verdict

    def _own_verdict(self, message: str) -> bool | None:
        if not self._own:
            return None
        from jitpredict.messages.own_patterns import first_match  # Most hooks need not import it.

        found = first_match(self._own, message)
        return None if found is None else found not in self._not_patterns


def _read_merge(message: str) -> tuple[str, str] | None:
    """The branch's name and its pull request's title, either maybe empty; None for a long-lived branch."""
    subject, _, body = message[:MAX_MESSAGE].strip().partition("\n")
    subject = subject[:MAX_SUBJECT].strip()
    if subject.startswith("Merged PR "):  # Azure DevOps
        return "", subject.partition(": ")[2]
    if subject.startswith('Merge "'):  # Gerrit
        return "", subject[7:]
    merge = regex(_MERGE).match(subject)
    if not merge:
        return "", subject
    branch = merge[1]
    is_pull = " of " in subject and subject.endswith(f" into {branch}")
    if is_pull or branch == "tag" or _is_long_lived(branch.lower()):
        return None
    title = body.strip().partition("\n")[0]
    return branch, "" if title.startswith(("#", "* ", "Conflicts")) else title


def _is_long_lived(branch: str) -> bool:
    folder, _, name = branch.rpartition("/")
    if folder.endswith("hotfix"):  # git-flow names these after the version that they will become
        return False
    return name.encode(errors="replace") in rule("long-lived branch").words or bool(
        regex(_RELEASE_BRANCH).fullmatch(name)
    )


def _is_fix_branch(branch: str, title: str) -> bool:
    verdict = read_subject(title)
    if verdict in (FIX, CHORE):
        return verdict == FIX
    *folders, words = [words_of(part) for part in branch.split("/")]
    words = [word.rstrip(b"0123456789") for word in words]
    if any(map(rule("other type").starts, folders)) or is_chore(folders, words):
        return False
    return any(map(rule("fix").found, (*folders, words)))
