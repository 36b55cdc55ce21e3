"""What the two benchmarks of labels share."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from jitpredict.git.repository import Repository
from jitpredict.history.history import History
from jitpredict.history.opening import open_history
from jitpredict.history.store.files import store_path
from jitpredict.project import Project


def parser(description: str | None) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(description=description)
    options.add_argument("table", type=Path)
    options.add_argument("clones", type=Path, help="holds each repository as OWNER+NAME")
    options.add_argument("--tuning", action="store_true", help="use the part that the rules were tuned on")
    options.add_argument("--stores", type=Path, help="keep what is mined here, for the next run")
    return options


@contextmanager
def opened(clone: Path, stores: Path | None) -> Iterator[History]:
    project = Project(Repository(str(clone)))
    with TemporaryDirectory() as scratch:
        path = (stores or Path(scratch)) / f"{clone.name}-{Path(store_path(project)).name}"
        path.parent.mkdir(parents=True, exist_ok=True)
        with open_history(project, path=str(path)) as history:
            yield history


def scores(right: float, given: float, true: float) -> str:
    precision, recall, f1 = right / max(given, 1), right / true, 2 * right / (given + true)
    return f"precision {precision:.3f}  recall {recall:.3f}  F1 {f1:.3f}"
