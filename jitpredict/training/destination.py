"""Where `train` saves the model."""

import glob
import json
import os
import time
from contextlib import suppress

from jitpredict.errors import JitError
from jitpredict.filesystem import read_bytes
from jitpredict.project import Project
from jitpredict.scoring.model.file import FORMAT, MAX_MODEL_BYTES, load_model, local_model_path, shipped_model
from jitpredict.scoring.model.model import Model

_ABANDONED_SECONDS = 60


def live_model_path(project: Project) -> str:
    """The `model` setting comes with the repository, so it must not make `train` overwrite just any file."""
    named, work_tree = project.settings.model, project.repository.work_tree
    if not named:
        return local_model_path(project)
    if work_tree is None:
        raise JitError(
            f"the setting `model` names {named}, but there is no work tree to save it in; pass --model PATH"
        )
    path = os.path.realpath(os.path.join(work_tree, named))
    root = os.path.join(work_tree, "")
    parts = path.removeprefix(root).lower().split(os.sep)
    if not path.startswith(root) or ".git" in parts or (os.path.lexists(path) and not _is_model(path)):
        raise JitError(
            f"the setting `model` names {named}, which is not a model in the work tree;"
            " change the setting, or remove that file"
        )
    return path


def _is_model(path: str) -> bool:
    """Of any format, and even if its content is damaged."""
    return _fields(path).keys() >= {"format", "checksum", "parts", "quantiles"}


def _fields(path: str) -> dict[str, object]:
    try:
        data = os.path.isfile(path) and json.loads(read_bytes(path, MAX_MODEL_BYTES) or b"")
    except (ValueError, RecursionError):
        return {}
    return data if isinstance(data, dict) else {}


def would_unlearn(model: Model, path: str) -> bool:
    """Whether saving would put the shipped model in the place of trained trees or of measured percentiles."""
    shipped = shipped_model().data["parts"]
    if model.data["parts"] != shipped or not os.path.isfile(path):
        return False
    try:
        old = load_model(path)
    except JitError:  # A damaged model is not worth keeping, but one of a newer release is.
        version = _fields(path).get("format")
        return isinstance(version, int) and version > FORMAT
    return old.data["parts"] != shipped or bool(old.head and not model.head)


def prepare(path: str) -> None:
    """Fail before the long part if the model cannot be saved, and remove the drafts of killed runs."""
    if not os.path.basename(path) or os.path.isdir(path):
        raise JitError(f"{path or '.'} is a directory; give --model the name of a file")
    if os.path.exists(path) and not os.path.isfile(path):  # A pipe or a device is written in place.
        return
    path = os.path.realpath(path)
    folder = os.path.dirname(path)
    while not os.path.exists(folder):
        folder = os.path.dirname(folder)
    if not os.path.isdir(folder) or not os.access(folder, os.W_OK):
        raise JitError(f"cannot save the model in {folder}; give --model a path that you can write to")
    for draft in glob.glob(f"{glob.escape(path)}.{'[0-9a-f]' * 8}.tmp"):
        with suppress(OSError):  # Another run may have been quicker.
            if time.time() - os.path.getmtime(draft) > _ABANDONED_SECONDS:
                os.unlink(draft)
