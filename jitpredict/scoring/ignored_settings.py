"""Settings files in subfolders. Only those at the root are read."""

import posixpath
from collections.abc import Iterable, Iterator

from jitpredict.git.scope import current_folder
from jitpredict.progress import Progress
from jitpredict.project import Project
from jitpredict.settings import OWN_FILE, SHARED_FILE


def ignored_settings(project: Project, paths: Iterable[str]) -> Iterator[str]:
    """A sentence for each that lies in one of these folders, or above one of these paths."""
    split = [path.split("/") for path in paths if path != "."]
    folders = {"/".join(parts[: depth + 1]) for parts in split for depth in range(len(parts))}
    for folder in sorted(folders):
        own, shared = (posixpath.join(folder, name) for name in (OWN_FILE, SHARED_FILE))
        if project.read(own) is not None:
            yield ignored(own)
        elif b"[tool.jitpredict" in (project.read(shared) or b""):
            yield ignored(f"[tool.jitpredict] in {shared}")


def ignored(name: str) -> str:
    return f"{name} is ignored, as settings are read only at the repository's root; move them there"


def tell_of_ignored_settings(project: Project, progress: Progress) -> None:
    """Of those that a user would expect to apply: where the command runs, and where `--path` points."""
    for sentence in ignored_settings(project, [current_folder(project.repository), *project.scope.paths]):
        progress.notice(sentence)
