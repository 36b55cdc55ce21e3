"""Starting this installation in another Python, with nothing from the current directory on its path."""

import os

import jitpredict

PACKAGES = os.path.dirname(os.path.dirname(os.path.abspath(jitpredict.__file__)))


def starter(module: str) -> str:
    """Code for `python -I -S -c CODE PACKAGES ARGS`, which calls the module's `main`.

    -S saves the time that `site` takes; the hook needs no other package. A failed import is one line.
    """
    return (
        "import sys; sys.path.append(sys.argv.pop(1));"
        ' sys.excepthook = lambda _, error, __: sys.exit(print("jitpredict: not scored:", ascii(error)));'
        f" from {module} import main; main()"
    )
