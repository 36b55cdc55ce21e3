"""The model file: JSON with a format number and a checksum. Loading one runs no code."""

import json
import os
import zlib
from typing import Any

from jitpredict.errors import JitError
from jitpredict.filesystem import bundled, read_bytes, write_atomically
from jitpredict.project import Project
from jitpredict.scoring.model.model import Model

FORMAT = 1
MAX_MODEL_BYTES = 16 << 20
_MOST_VALUES = 200_000
_RETRAIN = "run `jitpredict train` to make a new one"


def _checksum(data: dict[str, Any]) -> int:
    """Of the content and not of the text, so that re-indenting or other line ends do no harm."""
    content = {key: value for key, value in data.items() if key != "checksum"}
    return zlib.crc32(json.dumps(content, sort_keys=True).encode())


def _shortest(text: str) -> float:
    """1 for 1.0, as jq and JavaScript would rewrite it, so that the checksum survives them."""
    number = float(text)
    return int(number) if number.is_integer() else number


def save_model(model: Model, path: str) -> None:
    data = json.loads(json.dumps({"format": FORMAT, **model.data}), parse_float=_shortest)
    data["checksum"] = _checksum(data)
    lines = (f"{json.dumps(key)}: {json.dumps(value, allow_nan=False)}" for key, value in data.items())
    write_atomically(path, ("{\n" + ",\n".join(lines) + "\n}\n").encode(), durable=True)


def parse_model(content: bytes, name: str) -> Model:
    if len(content) > MAX_MODEL_BYTES:
        raise JitError(
            f"the model {name} is larger than the limit of {MAX_MODEL_BYTES >> 20} MiB; {_RETRAIN}"
        )
    if content.startswith(b"version https://git-lfs"):
        raise JitError(f"the model {name} is a Git LFS pointer; run `git lfs pull`, or keep it out of LFS")
    try:
        if content.count(b",") > _MOST_VALUES:
            raise ValueError("it holds too many values")
        data = json.loads(content)
        version = data.get("format") if isinstance(data, dict) else None
        if type(version) is int and FORMAT < version < 1000:
            raise JitError(
                f"the model {name} has the newer format {version}; upgrade jitpredict, or {_RETRAIN}"
            )
        if version != FORMAT:
            raise ValueError("it is not a jitpredict model")
        if data.get("checksum") != _checksum(data):
            raise ValueError("its checksum does not match")
        return Model(data)
    except (ValueError, TypeError, RecursionError) as error:
        raise JitError(f"the model {name} is damaged ({error}); {_RETRAIN}") from None


def load_model(path: str) -> Model:
    content = read_bytes(path, MAX_MODEL_BYTES + 1)
    if content is None:
        raise JitError(
            f"there is no model at {path}; check the path, or run `jitpredict train --model {path}`"
        )
    return parse_model(content, path)


def shipped_model() -> Model:
    return load_model(bundled("models", "shipped.json"))


def local_model_path(project: Project) -> str:
    """Where `train` saves."""
    return os.path.join(project.repository.state_dir, "model.json")


def trained_model_path(project: Project) -> str | None:
    """A read-only git directory may hold a model, and so may the user's cache. The newer one counts."""
    own = os.path.join(project.repository.common_dir, "jitpredict", "model.json")
    found = [path for path in (local_model_path(project), own) if os.path.exists(path)]
    return max(found, key=os.path.getmtime, default=None)


def find_model(project: Project, path: str | None = None) -> Model:
    """`path`, else the `model` setting, else the trained model, else the shipped one."""
    if path is not None:
        model = load_model(path)
    elif project.settings.model:
        name = project.settings.model
        model = parse_model(project.read_named("model", name, MAX_MODEL_BYTES), name)
    elif trained := trained_model_path(project):
        model = load_model(trained)
    else:
        model = shipped_model()
    return for_commits(model)


def for_commits(model: Model) -> Model:
    if model.origin == "table":
        raise JitError(
            "this model was trained on a table whose metrics are not measured as jitpredict measures them,"
            " so it cannot score commits; train on the repository, or on a table from `jitpredict mine`"
        )
    return model
