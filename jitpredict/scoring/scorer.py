"""Scoring commits and staged changes, each from the history before it."""

from array import array
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import compress

from jitpredict.diff.unscored import Unscored
from jitpredict.errors import JitError
from jitpredict.features.names import FIX_UNKNOWN, NAMES
from jitpredict.git.diffs import staged_patches
from jitpredict.git.log import Commit, staged_commit
from jitpredict.git.patches import Patch
from jitpredict.history.digest import CommitReader
from jitpredict.history.history import History
from jitpredict.history.store.records import Node, Row
from jitpredict.scoring.model.model import Model
from jitpredict.scoring.outline import Outline, outline, outlines
from jitpredict.scoring.reasons import MOST_REASONS, Facts, give_reasons, unread_reason
from jitpredict.scoring.verdict import Verdict

_CODE_LA = NAMES.index("code_la")


class Scorer:
    def __init__(
        self, history: History, model: Model, clean_lines: bool = True, digester: CommitReader | None = None
    ) -> None:
        """`clean_lines`: rank the lines of clean changes too, which takes reading each stored one again.

        `digester` reads the changes that are not stored, if by other rules than the history's.
        """
        self._history, self._model, self._clean_lines = history, model, clean_lines
        self._digester = digester or history.digester

    def commits(self, hashes: Sequence[str]) -> Iterator[Verdict]:
        """Catches up first. Merges are passed over, with a notice."""
        history = self._history
        history.update(hashes)
        nodes = []
        for node in map(history.node, hashes):
            if node.hash in history.project.repository.boundary:
                raise JitError(
                    f"this shallow clone lacks the parent of {node.hash[:10]}, so its change is unknown;"
                    " run `git fetch --unshallow`"
                )
            if len(node.parents) > 1:
                name = node.hash[:10]
                history.progress.notice(
                    f"{name} is a merge, so has no score; its commits are {name}^..{name}"
                )
            else:
                nodes.append(node)
        rows = [history.database.row(node.number) for node in nodes]
        risks = [self._risk(row) for row in rows]
        wanted = [self._needs_outline(row, risk) for row, risk in zip(rows, risks, strict=True)]
        names = [node.hash for node in compress(nodes, wanted)]
        with closing(history.in_batches(outlines, names, self._model.line_weights)) as found:
            for node, row, risk, needed in zip(nodes, rows, risks, wanted, strict=True):
                parent = history.database.node(node.parents[0]) if node.parents else None
                yield self._verdict(node.hash, row, risk, next(found) if needed else None, parent, node.time)

    def staged(self, message: str | None = None) -> Verdict | None:
        """Catches up first. None if nothing is staged."""
        history, repository = self._history, self._history.project.repository
        patches = staged_patches(repository)
        if not patches:
            return None
        history.update([repository.head] if repository.head else [])
        parent = history.node(repository.head) if repository.head else None
        return self.change(staged_commit(repository, message), patches, parent)

    def change(self, commit: Commit, patches: list[Patch], parent: Node | None) -> Verdict:
        """Any change on top of a stored commit. Nothing is stored."""
        digester = self._digester
        files = digester.reader.read(commit.hash, patches, self._history.blobs)
        row = self._history.miner.measure(commit, digester.change(commit, files), parent)
        risk = self._risk(row)
        found = outline(files, self._model.line_weights) if self._needs_outline(row, risk) else None
        return self._verdict(commit.hash or None, row, risk, found, parent, commit.authored)

    def _risk(self, row: Row) -> float:
        """Source that was too large to read, or is missing, must not pass as clean."""
        probability = self._model.probability(array("d", row.features))
        return max(probability, self._model.high_from) if row.unread_code else probability

    def _needs_outline(self, row: Row, probability: float) -> bool:
        if self._model.band(probability) != "low":
            return True
        return self._clean_lines and array("d", row.features)[_CODE_LA] > 0

    def _verdict(
        self,
        commit: str | None,
        row: Row,
        probability: float,
        found: Outline | None,
        parent: Node | None,
        now: int,
    ) -> Verdict:
        model, band = self._model, self._model.band(probability)
        features = array("d", row.features)
        metrics = dict(zip(NAMES, features, strict=True))
        reasons = [unread_reason(found.unread)] if found and found.unread else []
        if found and band != "low" and (metrics["la"] or metrics["ld"] or not reasons):
            facts = Facts(metrics, found, self._history, parent, now)
            hotspots = model.hotspots if now >= model.time else {}  # Else they would tell of its future.
            reasons += give_reasons(model.attributions(features), facts, hotspots)
        shown: dict[str, float | None] = {n: int(v) if v.is_integer() else v for n, v in metrics.items()}
        if metrics["fix"] == FIX_UNKNOWN:
            shown["fix"] = None
        return Verdict(
            commit=commit,
            subject=row.subject,
            band=band,
            probability=probability,
            percentile=model.percentile(probability),
            metrics=shown,
            reasons=reasons[:MOST_REASONS],
            lines=found.lines if found else [],
            origin=model.origin,
            ranked_here=bool(model.head),
            record=model.records[band] if model.head and model.records[band].commits else None,
            unscored=[Unscored(*file) for file in row.unscored],
        )
