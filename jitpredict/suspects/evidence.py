"""What each commit of a range is like, and how it matches a symptom."""

from array import array
from collections.abc import Sequence
from math import log, log1p
from typing import NamedTuple

from jitpredict.history.experience import DAY
from jitpredict.history.feature_names import NAMES
from jitpredict.labels.logit import Features
from jitpredict.labels.past_commits import size, tidies
from jitpredict.scoring.scale import code_lines
from jitpredict.suspects import terms
from jitpredict.suspects.commits import Candidate

_WORDS_SHOWN = 3
_TOLD = {
    "message": "its message has",
    "paths": "it changes a path with",
    "functions": "it changes a function with",
    "added": "it adds lines with",
    "deleted": "it deletes lines with",
}


class Evidence(NamedTuple):
    features: Features
    reasons: list[str]


def own_evidence(candidates: Sequence[Candidate]) -> list[Evidence]:
    """The candidates are the newest first."""
    newest = max(candidate.node.committed for candidate in candidates)
    found = []
    for rank, (node, row, risk, patches, _) in enumerate(candidates, 1):
        lines = code_lines(array("d", row.features) or [0.0] * len(NAMES))
        features = {
            "candidate": 1,
            "range": log(len(candidates)),
            "commits": log(rank),
            "days": log1p((newest - node.committed) / DAY),
            "risk": log(max(risk, 0.005)),
            "no_code": not lines,
            "code_lines": log1p(lines),
            "lines": log1p(sum(size(row))),
            "files": log1p(len(patches)),
            "fix": row.fix,
            "tidies": tidies(row),
        }
        found.append(Evidence(features, []))
    return found


def symptom_evidence(candidates: Sequence[Candidate], symptom: str) -> list[Evidence]:
    words, phrases = terms.words(symptom), terms.phrases(symptom)
    found = [Evidence({}, []) for _ in candidates]
    told: list[set[str]] = [set() for _ in candidates]
    for field in candidates[0].fields:
        texts = [candidate.fields[field] for candidate in candidates]
        for (features, reasons), said, match in zip(found, told, terms.match(words, texts), strict=True):
            features[f"{field}_share"], features[f"{field}_strength"] = match.share, match.strength
            features[f"{field}_rarest"] = match.rarest
            if field in _TOLD and (new := [word for word in match.found if word not in said][:_WORDS_SHOWN]):
                reasons.append(f"{_TOLD[field]} {quoted(new)}")
                said.update(new)
        if field in ("message", "functions", "added"):
            for (features, _), match in zip(found, terms.match(phrases, texts), strict=True):
                features[f"{field}_phrases"] = match.share
    return found


def quoted(words: Sequence[str]) -> str:
    return ", ".join(f'"{word}"' for word in words[:_WORDS_SHOWN])
