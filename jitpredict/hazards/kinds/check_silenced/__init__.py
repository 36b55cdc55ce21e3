"""What was checked no longer is: an error, a linter's rule, a step of the build or a coverage floor."""

import re
from collections.abc import Iterator
from importlib import import_module

from jitpredict.change.change import FileChange
from jitpredict.hazards.hazard import Fact, Kind, Proposal
from jitpredict.source.conventions import GENERATED, PRODUCTION, VENDORED
from jitpredict.source.words import word_set

_HANDLING = word_set("catch except rescue suppress")
_MARKING = word_set(
    """noqa ignore disable @ts- nolint allow( Suppress NOLINT nosec .catch( rescue _= _:= ||true ||: ||exit0
    PYTEST pytest" pytest' unittest" unittest' _ENV JEST VITEST Testing() test.v env.test (test) UnitTests"""
)
_FLOORS = word_set("under minimum_coverage")
PIPELINES = r"\.github/(workflows|actions)/|\.circleci/|(gitlab-ci|travis|pipelines)\.ya?ml$"
BUILDS = PIPELINES + r"|(^|/)(Makefile|[jJ]ustfile|package\.json|tox\.ini)$"
_SETTINGS = (
    r"(tsconfig|pyright|eslint|biome|mypy|ruff|flake8|golangci|rubocop|phpstan|pytest|cover|codecov"
    r"|jest|vitest|nycrc|pyproject|setup\.cfg|_helper\.rb|pom\.xml|\.gradle|\.csproj|\.props)[^/]*$"
)


def find(proposal: Proposal) -> Iterator[Fact]:
    for file in proposal.change.files:
        if file.kind not in (GENERATED, VENDORED) and file.patch.old_blob and file.edits:
            for reader in _readers(file):
                yield from import_module(f"{__name__}.{reader}").find(file, proposal.change)


def _readers(file: FileChange) -> Iterator[str]:
    """The modules that have a reason to look at it."""
    added = b"".join(edit.added for edit in file.edits).replace(b" ", b"")
    rewrites = any(edit.deleted for edit in file.edits)
    if file.language.is_code and file.patch.blob and any(word in added for word in _MARKING):
        yield "marks"
    if file.kind == PRODUCTION and rewrites and any(word in file.patch.hunks for word in _HANDLING):
        yield "handlers"
    may_configure = not file.language.is_code or "conf" in file.path or any(word in added for word in _FLOORS)
    if may_configure and re.search(f"{BUILDS}|{_SETTINGS}", file.path):
        yield "builds"


KIND = Kind("note", "silences a check", find, comes_with_reverts=True)
