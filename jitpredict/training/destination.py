"""Where `train` saves the model that the hooks and the gate will use."""

import os

from jitpredict.errors import JitError
from jitpredict.files import read_bytes
from jitpredict.model.file import local_model_path
from jitpredict.project import Project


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
    parts = os.path.relpath(path, work_tree).lower().split(os.sep)
    start = read_bytes(path, 200) if os.path.exists(path) else b""
    if ".." in parts or ".git" in parts or start is None or (start and b'"format"' not in start):
        raise JitError(
            f"the setting `model` names {named}, which is not a model in the work tree;"
            " change the setting, or remove that file"
        )
    return path
