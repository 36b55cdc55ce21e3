"""What the miner stores, read in this process and free of the numbers that it gives to commits."""

import shutil
from array import array

from jitpredict.git.diffs import staged_patches
from jitpredict.git.log import staged_commit
from jitpredict.git.repository import Repository
from jitpredict.history.feature_names import NAMES
from jitpredict.history.opening import with_history
from jitpredict.project import Project


def on_history(repo, job):
    return with_history(Project(Repository(str(repo.path))), job)


def described(history, row):
    suspects = {history.numbered(suspect[0]).hash: suspect[1:] for suspect in row.suspects}
    values = dict(zip(NAMES, array("d", row.features), strict=True))
    return values | {"suspects": suspects, "skipped": row.skipped}


def mined(repo, rev="HEAD", jobs=1):
    """The row of each non-merge commit up to `rev`, by hash."""

    def job(history):
        history.verify()
        (head,) = history.project.repository.resolve([rev])
        history.update([head], jobs)
        rows = history.rows(history.node(head).ancestry)
        return {history.numbered(n).hash: described(history, r) for n, r in rows.items() if r.features}

    return on_history(repo, job)


def forget(repo):
    shutil.rmtree(Repository(str(repo.path)).state_dir, ignore_errors=True)


def fresh(repo, **options):
    forget(repo)
    return mined(repo, **options)


def staged_row(history, message):
    repository = history.project.repository
    commit = staged_commit(repository, message)
    history.update(commit.parents)
    files = history.read(staged_patches(repository))
    parent = history.node(commit.parents[0]) if commit.parents else None
    return described(history, history.measure(commit, files, parent))


def pick(row, names):
    return tuple(row[name] for name in names.split())
