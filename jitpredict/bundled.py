"""Files that ship beside the code: the hook shim, CI templates and the shipped model."""

import os


def bundled(*parts: str) -> str:
    """The path of a file under `hooks/` or `models/`, in a wheel or in a checkout."""
    package = os.path.dirname(__file__)
    in_wheel = os.path.join(package, "_bundled")
    return os.path.join(in_wheel if os.path.isdir(in_wheel) else os.path.dirname(package), *parts)
