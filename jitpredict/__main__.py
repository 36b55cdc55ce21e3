"""The entry point, and the one place where a command's failures become exit codes."""

import gc
import os
import signal
import sys
from os.path import dirname

# `python -m` puts the current directory first on the path, and that may be an untrusted repository.
# It stays only if it is where this package comes from.
if __name__ == "__main__" and not sys.flags.safe_path and sys.path[0] != dirname(dirname(__file__)):
    del sys.path[0]

from jitpredict import __version__
from jitpredict.errors import JitError, describe_failure
from jitpredict.garbage import collect_seldom
from jitpredict.termination import unwinding_on_signals

FLAGGED, FAILED, INTERRUPTED = 1, 2, 130


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if stream is not None:  # A console that lacks a character shows a mark in its place.
            stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    sys.argv[0] = ""  # Lizard, which PyDriller imports too, puts the folder of argv[0] first on the path.
    if sys.platform != "win32":  # If our parent ignored this signal, a failure of git would go unseen.
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    args = sys.argv[1:]
    repository, rest = (args[1], args[2:]) if args[:1] == ["-C"] and args[1:] else (".", args)
    try:
        with unwinding_on_signals():
            if rest[:1] == ["hook"] and rest[1:2] not in (["-h"], ["--help"]):
                from jitpredict.hook.entry import run_and_exit

                run_and_exit(repository, rest[1:])
            status = _run_command(args, repository, rest)
    except KeyboardInterrupt:
        status = INTERRUPTED
    gc.freeze()  # Or the interpreter would collect everything as it exits.
    sys.exit(status)


def _run_command(args: list[str], repository: str, rest: list[str]) -> int:
    try:
        status = _run_plainly(repository, rest)
        if status is None:
            status = _run_with_typer(args, rest[0] if rest else None)
        if sys.stdout is not None:
            sys.stdout.flush()  # A result that cannot be written is a failure too.
        return status
    except Exception as error:
        from jitpredict.output.console import notice

        notice(describe_failure(error))
        if isinstance(error, BrokenPipeError):
            sys.stdout = None  # Or the interpreter would try again, complain, and exit with 120.
        return FAILED


def _run_plainly(repository: str, rest: list[str]) -> int | None:
    """None if the command line needs Typer."""
    if rest == ["--version"]:
        print(f"jitpredict {__version__}")
        return 0
    collect_seldom()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Our matrices are narrow, so more would only spin.
    from jitpredict.cli.commands import COMMANDS, load_command
    from jitpredict.cli.plain_parser import parse

    if not rest or rest[0] not in COMMANDS:
        return None
    options = parse(command := load_command(rest[0]), rest[1:])
    return None if options is None else command(repository, **options) or 0


def _run_with_typer(args: list[str], name: str | None) -> int:
    try:
        import typer
    except ModuleNotFoundError:
        raise JitError(
            "showing help or explaining a wrong option needs Typer; install it, or see docs/commands.md"
        ) from None
    from jitpredict.cli.app import build_app

    try:
        build_app(name)(args, prog_name="jitpredict")
    except SystemExit as done:
        # Typer also ends with 1 on an abort, a closed pipe and some errors, but 1 means "flagged" here.
        deliberate = done.__context__ is None or isinstance(done.__context__, typer.Exit)
        if done.code == FLAGGED and deliberate:
            return FLAGGED
        if done.code:
            return INTERRUPTED if done.code == INTERRUPTED else FAILED
    return 0


if __name__ == "__main__":
    main()
