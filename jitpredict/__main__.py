"""The entry point, and the one place where a command's failures become exit codes."""

import sys

from jitpredict import __version__
from jitpredict.errors import describe_failure

FLAGGED, FAILED, INTERRUPTED = 1, 2, 130


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if stream is not None:  # A console that lacks a character shows a mark in its place.
            stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    args = sys.argv[1:]
    repository, rest = _split_repository(args)
    try:
        if rest[:1] == ["hook"] and rest[1:2] not in (["-h"], ["--help"]):
            from jitpredict.hooking.entry import run_and_exit  # Typer takes longer to import than it to run.

            run_and_exit(repository, rest[1:])
        sys.exit(_run_command(args, rest[0] if rest else None))
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


def _split_repository(args: list[str]) -> tuple[str, list[str]]:
    return (args[1], args[2:]) if args[:1] == ["-C"] and args[1:] else (".", args)


def _run_command(args: list[str], name: str | None) -> int:
    from jitpredict.output.console import notice

    try:
        status = _dispatch(args, name)
        if sys.stdout is not None:
            sys.stdout.flush()  # A result that cannot be written is a failure too.
        return status
    except Exception as error:
        notice(describe_failure(error))
        return FAILED


def _dispatch(args: list[str], name: str | None) -> int:
    if args == ["--version"]:
        print(f"jitpredict {__version__}")
        return 0
    if name == "gate":
        from jitpredict.cli.gate_run import plain_options, run_gate

        repository, rest = _split_repository(args)
        if (options := plain_options(rest[1:])) is not None:
            return run_gate(repository, **options)
    import typer

    from jitpredict.cli.app import build_app

    try:
        build_app(name)(args, prog_name="jitpredict")
    except SystemExit as done:
        # Typer also ends with 1 on an abort, a closed pipe and some errors, but 1 means "flagged" here.
        deliberate = done.__context__ is None or isinstance(done.__context__, typer.Exit)
        if done.code == FLAGGED and deliberate:
            return FLAGGED
        return INTERRUPTED if done.code == INTERRUPTED else FAILED if done.code else 0
    return 0


if __name__ == "__main__":
    main()
