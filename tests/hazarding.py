"""Asking for the hazards of a real commit."""

from jitpredict.git.log import read_log
from jitpredict.git.repository import Repository
from jitpredict.hazards.finder import find_hazards
from jitpredict.hazards.hazard import Proposal
from jitpredict.history.opening import open_history
from jitpredict.project import Project


def hazards_of(repo, kind=None, revision="HEAD"):
    project = Project(Repository(str(repo.path)))
    (name,) = project.repository.resolve([revision])
    with open_history(project) as history:
        history.update([name])
        (commit,) = read_log(history.view, [name], walk=False)
        (files,) = history.reader.commits([name])
        parent = history.node(commit.parents[0]) if commit.parents else None
        found = find_hazards(
            Proposal(files, history, parent, commit.message, history.author(commit), commit=name)
        )
    return [hazard for hazard in found if kind in (None, hazard.kind)]


def edited(repo, sources):
    """Commits each source before and after its edits: «a» is deleted, and «a→b» is replaced."""
    for side in (0, 1):
        files = {}
        for path, text in sources.items():
            pieces = text.replace("»", "«").split("«")
            pieces[1::2] = [(each + "→").split("→")[side] for each in pieces[1::2]]
            files[path] = "".join(pieces)
        repo.commit(files=files)
