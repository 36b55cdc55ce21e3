"""A direct dependency goes down, or crosses a major version."""

from collections.abc import Iterable

from jitpredict.hazards.hazard import Fact, Kind, Proposal
from jitpredict.source.kinds import VENDORED

_ENDINGS = {
    "package.json": "npm",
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
_ANY_ENDING = tuple(_ENDINGS)
_SAMPLES = ("fixtures", "__fixtures__", "testdata", "node_modules")


def format_of(path: str) -> str:
    """The manifest's key in `formats.FORMATS`, or nothing."""
    if path.endswith((".txt", ".in")) and "requirements" in path and "lock" not in path.rpartition("/")[2]:
        return "requirements"
    return next(_ENDINGS[end] for end in _ENDINGS if path.endswith(end)) if path.endswith(_ANY_ENDING) else ""


def find(change: Proposal) -> Iterable[Fact]:
    manifests = [
        (patch, name)
        for patch, kind, edits in ((f.patch, f.kind, f.edits) for f in (change.change.files))
        if (name := format_of(patch.path))
        and patch.blob
        and patch.old_blob
        and kind != VENDORED
        and (patch.form or any(edit.deleted for edit in edits))
        and set(patch.path.split("/")).isdisjoint(_SAMPLES)
    ]
    if not manifests:
        return ()
    from jitpredict.hazards.kinds.dependency.facts import facts

    return facts(change.history.blobs, manifests)


KIND = Kind("note", "downgrades a dependency or changes its major version", find)
