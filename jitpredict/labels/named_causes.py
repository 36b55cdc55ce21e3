"""From what a message names as at fault, a hash or a pull request, to commits among its ancestors."""

from functools import cached_property

from jitpredict.history import graph
from jitpredict.history.blamed_lines import Suspect
from jitpredict.history.history import History
from jitpredict.history.store.records import Node, Row
from jitpredict.labels.fixes import changes_code
from jitpredict.messages.citations import url_project


class NamedCauses:
    def __init__(self, history: History) -> None:
        self._history = history

    def find(self, reference: str, fix: Node, row: Row) -> list[int]:
        """Nothing, unless just one of the fix's ancestors answers to the reference."""
        is_request = reference.startswith("#")
        numbers = self._landings(reference) if is_request else self._history.starting_with(reference)
        earlier = [n for n in numbers if n != fix.number and graph.contains(fix.ancestry, n)]
        if len(earlier) != 1:
            return []
        commit = self._history.numbered(earlier[0])
        if len(commit.parents) < 2:
            return earlier
        return self._within(commit, row) if is_request else []

    def _landings(self, reference: str) -> list[int]:
        request, _, project = reference.removeprefix("#").partition(" ")
        if project and project not in self._own_projects:
            return []
        return self._history.landings_of(int(request))

    @cached_property
    def _own_projects(self) -> set[str]:
        """The "owner/name" of each remote."""
        listed = self._history.project.repository.run("remote", "--verbose").splitlines()
        urls = (line.partition("\t")[2].partition(" (")[0] for line in listed)
        return {url_project(url.rstrip("/").removesuffix(".git")) for url in urls}

    def _within(self, merge: Node, fix: Row) -> list[int]:
        """Its only commit of code, else those whose lines the fix touches, else the merge as a whole."""
        coding = [n for n in self.brought_in(merge) if changes_code(self._history.row(n))]
        if len(coding) == 1:
            return coding
        suspects = [suspect for each in fix.suspects if (suspect := Suspect(*each)).number in coding]
        writers = [suspect for suspect in suspects if suspect.deleted] or suspects
        return [suspect.number for suspect in writers] or [merge.number]

    def brought_in(self, merge: Node) -> list[int]:
        before = self._history.numbered(merge.parents[0]).ancestry
        return [number for span in graph.difference(merge.ancestry, before) for number in span]
