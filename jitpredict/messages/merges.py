"""What a merge's message says about the branch that it brings in."""

from jitpredict.messages.chores import is_chore
from jitpredict.messages.subjects import CHORE, FIX, read_subject
from jitpredict.messages.words import MAX_MESSAGE, MAX_SUBJECT, regex, rule, words_of

_MERGE = (
    r"Merged? (?:pull request #\d+ (?:in \S+ )?from (?:[^\s/:]+[/:](?=\S+$))?|in |"
    r"(?:remote(?:-tracking)? )?branch(?:es)? )?['\"]?([^\s'\"]+)"
)
_RELEASE_BRANCH = (
    r"(?:(?:release|rel|stable|maint|branch|patches|bugfix)[-_]?)?v?\d+(?:[._](?:\d+|x))+(?:-[a-z]+)?"
)


def read_merge(message: str) -> tuple[str, str] | None:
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


def is_fix_branch(branch: str, title: str) -> bool:
    verdict = read_subject(title)
    if verdict in (FIX, CHORE):
        return verdict == FIX
    *folders, words = [words_of(part) for part in branch.split("/")]
    words = [word.rstrip(b"0123456789") for word in words]
    if any(map(rule("other type").starts, folders)) or is_chore(folders, words):
        return False
    return any(map(rule("fix").found, (*folders, words)))
