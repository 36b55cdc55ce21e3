"""From a repository's path or URL to its labelled commits."""

from jitpredict.history.opening import with_history
from jitpredict.history.selection import Selection
from jitpredict.labels.dataset import Dataset, load_dataset
from jitpredict.progress import Progress
from jitpredict.project import open_project


def mine_dataset(location: str, selection: Selection, jobs: int | None, progress: Progress) -> Dataset:
    return with_history(open_project(location), lambda h: load_dataset(h, selection, jobs), progress)
