"""Scoring commits and staged changes, each from the history before it."""

from array import array
from collections.abc import Iterator, Sequence

from jitpredict.errors import JitError
from jitpredict.features.names import FIX_UNKNOWN, NAMES
from jitpredict.git.diffs import staged_patches
from jitpredict.git.log import Commit, staged_commit
from jitpredict.git.patches import Patch
from jitpredict.history.change import FileChange
from jitpredict.mining.history import History
from jitpredict.model.model import Model
from jitpredict.scoring.lines import riskiest_lines
from jitpredict.scoring.reasons import MOST_REASONS, Facts, give_reasons
from jitpredict.scoring.verdict import Verdict
from jitpredict.store.records import Node, Row


class Scorer:
    def __init__(self, history: History, model: Model) -> None:
        self._history, self._model = history, model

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
                history.progress.notice(f"{node.hash[:10]} is a merge; its commits are scored one by one")
            else:
                nodes.append(node)
        changes = history.digester.files(history.view, [node.hash for node in nodes])
        for node, files in zip(nodes, changes, strict=True):
            parent = history.database.node(node.parents[0]) if node.parents else None
            yield self._verdict(node.hash, history.database.row(node.number), files, parent, node.time)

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
        digester = self._history.digester
        files = digester.reader.read(commit.hash, patches)
        row = self._history.miner.measure(commit, digester.change(commit, files), parent)
        return self._verdict(commit.hash or None, row, files, parent, commit.authored)

    def _verdict(
        self, commit: str | None, row: Row, files: list[FileChange], parent: Node | None, now: int
    ) -> Verdict:
        model = self._model
        features = array("d", row.features)
        metrics = dict(zip(NAMES, features, strict=True))
        probability, reasons = model.probability(features), []
        if row.unread_code:  # What was not read must not pass as clean.
            probability = max(probability, model.high_from)
            reasons = [f"{row.unread_code} of its source files could not be read: too large, or missing"]
        band = model.band(probability)
        if band != "low" and (metrics["la"] or metrics["ld"] or not reasons):
            facts = Facts(metrics, files, self._history, parent, now)
            reasons += give_reasons(model.attributions(features), facts, model.hotspots)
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
            lines=riskiest_lines(files, model.line_weights),
            origin=model.origin,
            ranked_here=bool(model.head),
            record=model.records[band] if model.head and model.records[band].commits else None,
        )
