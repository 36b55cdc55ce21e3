"""Learns the weights that tell a fix by its message, and tests them on repositories left out.

python -m benchmarks.fix_classifier CLONE... [--write]

The answers are the types that authors gave: a prefix such as `fix:`, `feat:` or `BUG/MINOR:`, which is then
hidden, or the type of the cited issue in Maven's changes.xml.
"""

import argparse
import re
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from benchmarks.labelling import scores
from jitpredict.labels.fixes import tracker_keys
from jitpredict.messages import fix_classifier
from jitpredict.messages.citations import issue_keys
from jitpredict.messages.subjects import names_harm, peel_body, says_fix, split_subject

TYPE = re.compile(
    r"(?i)(fix|bugfix|bug/\w+|feat|feature|new|improvement|refactor|perf|chore|docs?|tests?|style|build|ci"
    r"|minor|medium|major|cleanup|optim|reorg|regtests?)(?:\(([^)]*)\))?!?: +"
)
AUTOMATIC = re.compile(r"(?i)\bbump |deps|release")
KEYWORDS = re.compile(r"(?i)\b(fix(e[sd]|ing)?|bugs?|defects?|patch)\b")
NEWEST, FEWEST_FIXES, FEWEST_REPOSITORIES, FULL_WEIGHT, BODY_SCALE = 6000, 20, 4, 600, 0.3


class Example(NamedTuple):
    repository: str
    message: str
    is_fix: bool


def git(clone: Path, *arguments: str) -> str:
    return subprocess.run(
        ["git", "-C", clone, *arguments], capture_output=True, encoding="utf-8", errors="replace", check=False
    ).stdout


def examples(clone: Path) -> Iterator[Example]:
    actions = re.findall(r"<action\s[^>]*>", git(clone, "show", "HEAD:src/changes/changes.xml"))
    types = {key: 'type="fix"' in action for action in actions for key in issue_keys(action)}
    seen = set()
    for message in reversed(git(clone, "log", "--no-merges", f"-{NEWEST}", "-z", "--format=%B").split("\0")):
        subject = message.partition("\n")[0]
        if subject in seen or AUTOMATIC.search(subject):
            continue
        seen.add(subject)
        if typed := TYPE.match(message):
            hidden = (f"{typed[2]}: " if typed[2] else "") + message[typed.end() :]
            yield Example(clone.name, hidden, typed[1].lower().startswith(("fix", "bug")))
        elif types and (keys := tracker_keys(tuple(issue_keys(message)))) and keys[0] in types:
            yield Example(clone.name, message, types.pop(keys[0]))


def terms(message: str) -> list[str]:
    subject, _, body = message.lstrip().partition("\n")
    prefixes, words = split_subject(subject)
    found = fix_classifier.subject_terms(prefixes, words) | fix_classifier.body_terms(peel_body(body))
    if names_harm(words):  # A marker settles these, so their other words should get no credit.
        found.add(b"*harm")
    return [term.decode() for term in found if not re.search(rb"\d", term)]


def fit(known: Sequence[Example]) -> dict[bytes, int]:
    """A term must occur in several repositories, and a large repository's commits count for less.

    Each repository gets a term of its own, dropped afterwards, so that no word stands for its share of fixes.
    """
    rows = [terms(example.message) for example in known]
    uses = {(term, example.repository) for row, example in zip(rows, known, strict=True) for term in row}
    spread = Counter(term for term, _ in uses)
    scale = {t: BODY_SCALE if t[0] == "+" else 1 for t, n in spread.items() if n >= FEWEST_REPOSITORIES}
    vectorizer = DictVectorizer()
    table = vectorizer.fit_transform(
        {f"@{example.repository}": 1} | {term: scale[term] for term in row if term in scale}
        for row, example in zip(rows, known, strict=True)
    )
    table.indices, table.indptr = table.indices.astype(np.int32), table.indptr.astype(np.int32)
    sizes = Counter(example.repository for example in known)
    model = LogisticRegression(l1_ratio=1, solver="liblinear", fit_intercept=False, random_state=0).fit(
        table,
        [example.is_fix for example in known],
        [min(1, (FULL_WEIGHT / sizes[example.repository]) ** 0.5) for example in known],
    )
    pairs = zip(vectorizer.feature_names_, model.coef_[0], strict=True)
    points = {term.encode(): round(100 * weight * scale.get(term, 0)) for term, weight in pairs}
    return {term: value for term, value in points.items() if value and term != b"*harm"}


def left_out(known: Sequence[Example]) -> list[bool]:
    """The product's verdicts, each with weights that were learned without its repository."""
    said = [False] * len(known)
    for train, test in GroupKFold(5).split(known, groups=[example.repository for example in known]):
        with patch.dict(fix_classifier.weights(), fit([known[at] for at in train]), clear=True):
            for at in test:
                said[at] = says_fix(known[at].message)
    return said


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("clones", type=Path, nargs="+")
    arguments.add_argument("--write", action="store_true", help="replace the shipped weights, and test none")
    options = arguments.parse_args()
    known: list[Example] = []
    for clone in options.clones:
        found = list(examples(clone))
        if sum(example.is_fix for example in found) >= FEWEST_FIXES:
            known += found
    truth = np.array([example.is_fix for example in known])
    names = sorted({example.repository for example in known})
    print(f"{len(known):,} messages, {truth.sum():,} of fixes, from {len(names)}: {' '.join(names)}")
    if options.write:
        Path(fix_classifier.WEIGHTS_FILE).write_bytes(b"".join(b"%b\t%d\n" % x for x in fit(known).items()))
        return
    keywords = [bool(KEYWORDS.search(example.message)) for example in known]
    for name, said in (("markers and classifier", left_out(known)), ("keywords", keywords)):
        print(f"{name:26}{scores(truth[said].sum(), sum(said), truth.sum())}")


if __name__ == "__main__":
    main()
