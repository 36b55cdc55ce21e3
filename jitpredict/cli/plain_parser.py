"""Reading a command line without Typer, which takes longer to import than most commands take to run."""

from typing import Any, Literal, get_args, get_origin

from jitpredict.cli.commands import Command
from jitpredict.cli.options import REQUIRED, Parameter, parameters


def parse(command: Command, args: list[str]) -> dict[str, Any] | None:
    """The command's arguments by name. None for help, mistakes and rare forms, which are left to Typer."""
    declared = parameters(command)
    by_flag = {flag: each for each in declared if not each.option.positional for flag in each.flags}
    positions = [each for each in declared if each.option.positional]
    values: dict[str, Any] = {}
    value: str | int | None
    words = iter(args)
    for word in words:
        flag, equals, text = word.partition("=")
        if flag in by_flag:
            parameter = by_flag[flag]
            if parameter.kind is bool:
                value = None if equals else True
            else:
                value = _value(parameter, text if equals else next(words, ""))
        elif positions and not word.startswith("-"):
            parameter = positions[0] if positions[0].repeats else positions.pop(0)
            value = _value(parameter, word)
        else:
            return None
        if value is None:
            return None
        values[parameter.name] = [*values.get(parameter.name, ()), value] if parameter.repeats else value
    return values if all(each.name in values for each in declared if each.default is REQUIRED) else None


def _value(parameter: Parameter, text: str) -> str | int | None:
    kind, least, most = parameter.kind, parameter.option.min, parameter.option.max
    if kind is int and text.isdecimal() and len(text) < 20:
        number = int(text)
        too_large = most is not None and number > most
        return None if number < (least or 0) or too_large else number
    allowed = text in get_args(kind) if get_origin(kind) is Literal else kind is str
    return text if text and allowed else None
