"""The entry point, and the one place where failures become exit codes."""

import os
import sys

from jitpredict.errors import JitError

FAILED = 2


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if stream is not None:  # A console that lacks a character shows a mark in its place.
            stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    args = sys.argv[1:]
    repository, rest = (args[1], args[2:]) if args[:1] == ["-C"] and args[1:] else (".", args)
    sys.exit(_run_command(args, rest[0] if rest else None))


def _run_command(args: list[str], name: str | None) -> int:
    from jitpredict.cli.app import build_app
    from jitpredict.output.console import notice

    try:
        build_app(name)(args, prog_name="jitpredict")
    except SystemExit as done:
        # Typer ends with 1 when it is interrupted or its pipe is closed, but 1 means "flagged" here.
        return (
            FAILED
            if isinstance(done.__context__, OSError) or done.code not in (0, 1)
            else int(done.code or 0)
        )
    except (JitError, OSError) as error:
        notice(str(error))
    except Exception as error:
        if os.environ.get("JITPREDICT_DEBUG"):
            sys.excepthook(type(error), error, error.__traceback__)
        notice(f"internal error: {error!r}; set JITPREDICT_DEBUG=1 to see where, and please report it")
    return FAILED


if __name__ == "__main__":
    main()
