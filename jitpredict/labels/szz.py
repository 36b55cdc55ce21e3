"""From the revisions that a user names to what each fix among them blames."""

import re
from collections.abc import Sequence

from jitpredict.history.graph import landing_order
from jitpredict.history.history import History
from jitpredict.labels.labeller import Labeller
from jitpredict.labels.likeliest_cause import CauseFinder, Finding


def find_causes(history: History, specs: Sequence[str] = (), references: bool = True) -> list[Finding]:
    """A named commit counts as a fix, a range stands for its fixes, and nothing for every fix up to HEAD."""
    repository, database = history.project.repository, history.database
    labeller = Labeller(history, references)
    named = repository.resolve(spec for spec in specs if ".." not in spec)
    ends = [end or "HEAD" for spec in specs if ".." in spec for end in re.split(r"\.\.\.?", spec, maxsplit=1)]
    heads = repository.resolve(ends[::-1] if specs else ["HEAD"])
    history.update([*heads, *named])
    order = landing_order([history.node(h).number for h in heads], lambda n: database.node(n).parents)
    gives_labels = dict.fromkeys(named, True)
    for found, _ in labeller.find(order, [database.row(number) for number in order]):
        name = database.node(found.number).hash
        gives_labels[name] = gives_labels.get(name, False) or not found.routine
    names = repository.expand(specs) if specs else [database.node(number).hash for number in order]
    fixes = [history.node(name) for name in names if name in gives_labels]
    findings = []
    for finding in CauseFinder(history, labeller).findings(fixes):
        findings.append(finding if gives_labels[finding.commit] else _unlabelled(finding))
        history.progress.step("Finding causes", len(findings), len(fixes))
    if repository.boundary:
        history.progress.notice(
            "this clone is shallow, so older causes cannot be found; run `git fetch --unshallow`"
        )
    elif not findings:
        history.progress.notice(
            "found no fixes; name a commit to treat it as one, or set `fix-patterns` or `issues`"
        )
    return findings


def _unlabelled(finding: Finding) -> Finding:
    evidence = [c for c in finding.evidence if c.commit in finding.inducing or c.probability is not None]
    return finding._replace(labelled=[], evidence=evidence)
