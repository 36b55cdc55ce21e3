"""The Typer application. Each command lives in the module of its name."""

from importlib import import_module
from typing import Annotated

import typer

from jitpredict import __version__

COMMANDS = (
    "train",
    "install",
    "uninstall",
    "doctor",
    "hook",
    "score",
    "gate",
    "mine",
    "szz",
    "evaluate",
    "files",
    "report",
)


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
    """Score each git commit as buggy or clean, from the repository's own history.

    Start with: jitpredict train && jitpredict install
    """
    ctx.obj = repository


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
        app.command(name)(getattr(import_module(f"jitpredict.cli.{name}"), name))
    return app
