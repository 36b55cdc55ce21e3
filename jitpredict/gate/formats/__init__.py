"""The gate's formats. Each module here is one, under its own name, with `write(judgement, stream)`."""

import os

FORMATS = sorted(
    name.removesuffix(".py")
    for name in os.listdir(os.path.dirname(__file__))
    if name.endswith(".py") and not name.startswith("_")
)
