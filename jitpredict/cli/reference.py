"""Prints docs/commands.md from the commands' own help."""

from collections import Counter
from inspect import getdoc
from typing import Literal, get_args, get_origin

from jitpredict.cli.commands import COMMANDS, load_command
from jitpredict.cli.options import REQUIRED, Parameter, parameters

_INTRODUCTION = """# Commands

`python -m jitpredict.cli.reference` generates this page from what `--help` shows. Results go to stdout, and
progress and notices to stderr. `jitpredict -C REPO COMMAND` works on another path or a URL, and
`jitpredict --version` shows the version.

| Exit code | Meaning |
|---|---|
| 0 | The command is done. |
| 1 | The gate, `score --fail-on` or a blocking hook flagged a change. |
| 2 | The job could not be done. The message gives the cause and the remedy. |
| 130 | The command was interrupted. |

These options mean the same wherever they are listed:
"""
_FEWEST_SHARING = 3


def _name(parameter: Parameter) -> str:
    if parameter.option.positional:
        return f"{parameter.option.metavar}{'...' if parameter.repeats else ''}"
    flags = ", ".join(parameter.flags)
    if parameter.default is True:
        return f"{flags}, --no-{flags.removeprefix('--')}"
    if get_origin(parameter.kind) is Literal:
        return f"{flags} {'|'.join(get_args(parameter.kind))}"
    return f"{flags} {parameter.option.metavar or ''}".rstrip()


def _meaning(parameter: Parameter) -> str:
    if parameter.default is REQUIRED:
        return f"{parameter.option.help} Required."
    if parameter.default is None or parameter.default is False:
        return parameter.option.help
    return f"{parameter.option.help} Default: {'on' if parameter.default is True else parameter.default}."


def _block(entries: list[tuple[str, str]]) -> str:
    lines = [f"{name:<24}  {meaning}".rstrip() for name, meaning in entries]
    return "\n".join(["```", *lines, "```\n"])


def reference() -> str:
    entries = {
        name: [(_name(parameter), _meaning(parameter)) for parameter in parameters(load_command(name))]
        for name in COMMANDS
    }
    uses = Counter(entry for listed in entries.values() for entry in listed)
    shared = [entry for entry, count in uses.items() if count >= _FEWEST_SHARING]
    sections = [_INTRODUCTION, _block(shared)]
    for name, listed in entries.items():
        description, _, example = str(getdoc(load_command(name))).partition("Example: ")
        sections.append(f"## {name}\n\n{description}Example: `{example}`\n")
        if listed:
            sections.append(_block([(entry[0], "") if entry in shared else entry for entry in listed]))
    return "\n".join(sections)


if __name__ == "__main__":
    print(reference(), end="")
