"""How a command declares its options, and the options that commands share.

A parameter `fail_on: Annotated[Literal["high", "never"], Option("Help.")] = "high"` is the option --fail-on.
`plain_parser` reads these declarations, and `app` hands the same ones to Typer.
"""

from collections.abc import Sequence
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from jitpredict.cli.commands import Command

REQUIRED: Any = ...


class Option(NamedTuple):
    help: str
    metavar: str | None = None
    flags: Sequence[str] = ()
    """Default: the parameter's name."""
    min: float | None = None
    max: float | None = None
    positional: bool = False


def argument(help: str, metavar: str) -> Option:
    return Option(help, metavar, positional=True)


class Parameter(NamedTuple):
    name: str
    kind: Any
    """The type of one value."""
    repeats: bool
    default: Any
    option: Option

    @property
    def flags(self) -> Sequence[str]:
        return self.option.flags or ["--" + self.name.replace("_", "-")]


def parameters(command: Command) -> list[Parameter]:
    """All but the first, which is the repository. Importing `inspect` would slow every start."""
    names = command.__code__.co_varnames[1 : command.__code__.co_argcount]
    defaults = dict(zip(reversed(names), reversed(command.__defaults__ or ()), strict=False))
    found = []
    for name in names:
        kind, option = get_args(command.__annotations__[name])
        if get_origin(kind) in (Union, UnionType):
            (kind,) = (each for each in get_args(kind) if each is not NoneType)
        repeats = get_origin(kind) is list
        found.append(
            Parameter(
                name, get_args(kind)[0] if repeats else kind, repeats, defaults.get(name, REQUIRED), option
            )
        )
    return found


Rev = Annotated[
    str | None,
    Option("Use nothing after this commit, branch or tag.", "REV", ("--rev", "--branch", "--to-tag")),
]
After = Annotated[str | None, Option("Only the commits after this tag or commit.", "REV", ("--from-tag",))]
Since = Annotated[str | None, Option("Only the commits from this ISO date on.", "DATE")]
Until = Annotated[str | None, Option("Use nothing committed after this ISO date.", "DATE")]
Jobs = Annotated[int | None, Option("Processes to use. Default: one for each core.", "N", min=1)]
Seed = Annotated[int, Option("The random seed.", "N", min=0, max=2**32 - 1)]
Label = Annotated[str | None, Option("The column that marks buggy rows. Default: guessed by name.", "COLUMN")]
Scheduler = Annotated[str | None, Option("Run on this Dask cluster, not on local processes.", "ADDRESS")]
ModelPath = Annotated[str | None, Option("The model file to use.", "PATH")]
Paths = Annotated[list[str] | None, Option("Judge only what changes under this path; repeatable.", "PATH")]
Format = Annotated[Literal["text", "json"], Option("How to print the result.")]
