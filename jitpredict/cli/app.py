"""The Typer application, which gives help and explains mistakes. It is built from `cli.commands`."""

from enum import StrEnum
from inspect import Parameter as Slot
from inspect import Signature
from typing import Annotated, Any, Literal, get_args, get_origin

import typer

from jitpredict import __version__
from jitpredict.cli.commands import COMMANDS, Command, load_command
from jitpredict.cli.options import REQUIRED, Parameter, parameters

_enum: Any = StrEnum


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"jitpredict {__version__}")
        raise typer.Exit


def _options(
    ctx: typer.Context,
    repository: Annotated[
        str, typer.Option("-C", metavar="REPO", help="The repository: a path or a URL.")
    ] = ".",
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Check git commits for risk, using the repository's own history.

    Start with `jitpredict install`, which needs no training.
    """
    ctx.obj = repository


def _slot(parameter: Parameter) -> Slot:
    name, kind, repeats, default, option = parameter
    if option.positional:
        info = typer.Argument(metavar=option.metavar, help=option.help)
    else:
        # Typer gives an unnamed switch a --no- form, which only one that is on by default needs.
        flags = () if default is True else parameter.flags
        limits: dict[str, Any] = {"min": option.min, "max": option.max, "dir_okay": False}
        info = typer.Option(*flags, metavar=option.metavar, help=option.help, **limits)
    if repeats:
        if get_origin(kind) is Literal:  # Typer takes a list of an enum, but not of a Literal.
            kind = _enum(name, {choice: choice for choice in get_args(kind)})
        kind = list[kind]  # type: ignore[valid-type]
    default = Slot.empty if default is REQUIRED else default
    return Slot(name, Slot.KEYWORD_ONLY, default=default, annotation=Annotated[kind, info])


def _for_typer(command: Command) -> Command:
    def run(ctx: typer.Context, **options: Any) -> None:
        raise typer.Exit(command(ctx.obj, **options) or 0)

    slots = [Slot("ctx", Slot.KEYWORD_ONLY, annotation=typer.Context), *map(_slot, parameters(command))]
    run.__doc__, run.__annotations__ = command.__doc__, {slot.name: slot.annotation for slot in slots}
    run.__signature__ = Signature(slots)  # type: ignore[attr-defined]
    return run


def build_app(only: str | None = None) -> typer.Typer:
    """Building a command costs start-up time, so a caller that knows which one runs asks for that alone."""
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_options)
    for name in [only] if only in COMMANDS else COMMANDS:
        app.command(name)(_for_typer(load_command(name)))
    return app
