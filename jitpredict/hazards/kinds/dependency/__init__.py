"""A direct dependency goes down, or crosses a major version."""

from collections.abc import Iterator

from jitpredict.change.change import FileChange
from jitpredict.hazards.hazard import Fact, Kind, Proposal
from jitpredict.source.kinds import VENDORED

_ENDINGS = {
    "package.json": "npm",
    "pnpm-workspace.yaml": "pnpm",
    "composer.json": "composer",
    "pyproject.toml": "pyproject",
    "Pipfile": "pipfile",
    "setup.cfg": "setup.cfg",
    "go.mod": "go",
    "Cargo.toml": "cargo",
    "pom.xml": "maven",
    "versions.toml": "catalog",
    **dict.fromkeys((".gradle", ".gradle.kts"), "gradle"),
    **dict.fromkeys(("Gemfile", "gems.rb", ".gemspec"), "ruby"),
    **dict.fromkeys((".csproj", ".fsproj", ".vbproj", "Packages.props", "Build.props"), "nuget"),
}
_SAMPLES = ("fixtures", "__fixtures__", "testdata", "node_modules")


def format_of(path: str) -> str:
    """The manifest's key in `formats.FORMATS`, or nothing."""
    if path.endswith((".txt", ".in")) and "requirements" in path and "lock" not in path.rpartition("/")[2]:
        return "requirements"
    return next((form for ending, form in _ENDINGS.items() if path.endswith(ending)), "")


def find(proposal: Proposal) -> Iterator[Fact]:
    manifests = [
        (file, form) for file in proposal.change.files if (form := format_of(file.path)) and _may_move(file)
    ]
    if manifests:
        from jitpredict.hazards.kinds.dependency.moves import facts  # Few commits need it.

        yield from facts(manifests)


def _may_move(file: FileChange) -> bool:
    if file.kind == VENDORED or any(folder in _SAMPLES for folder in file.path.split("/")):
        return False
    replaces_lines = file.patch.form or any(edit.deleted for edit in file.edits)
    return bool(file.patch.blob and file.patch.old_blob and replaces_lines)


KIND = Kind("note", "downgrades a dependency or changes its major version", find)
