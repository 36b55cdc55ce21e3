"""The commands. Each module here is one, and holds a function of its own name.

The function takes the repository that -C names, then its options as `cli.options` declares them. Its
docstring is its help, and it may return an exit code. It imports the package that does its work only when it
runs, since the list of commands imports every module.
"""

import os
from collections.abc import Callable
from importlib import import_module

Command = Callable[..., int | None]

_FIRST_IN_HELP = "install score gate review suspects files train report doctor uninstall szz mine evaluate"
_FOUND = [
    name.removesuffix(".py")
    for name in sorted(os.listdir(os.path.dirname(__file__)))
    if name.endswith(".py") and not name.startswith("_")
]
COMMANDS = tuple(dict.fromkeys([*_FIRST_IN_HELP.split(), *_FOUND]))


def load_command(name: str) -> Command:
    return getattr(import_module(f"{__name__}.{name}"), name)
