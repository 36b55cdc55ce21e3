"""One declaration serves two parsers, which must agree."""

import random
import shutil
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest
import typer

import jitpredict
from jitpredict.cli import app
from jitpredict.cli.commands import COMMANDS, load_command
from jitpredict.cli.options import parameters
from jitpredict.cli.plain_parser import parse

VALUES = ["main", "a=b", "0", "1", "007", "101", "-1", "0.5", "4294967296", "", "-", "--", "json"]
NEW_COMMAND = """
from typing import Annotated
from jitpredict.cli.options import Format, Option

def greet(location: str, at: Annotated[list[str] | None, Option("A place.")] = None, format: Format = "text"):
    print(location, at, format)
    return 1
"""


def some_words(rng, declared):
    for each in rng.choices(declared, k=rng.randrange(4)) if declared else ():
        flag, value = rng.choice(each.flags), rng.choice([*get_args(each.kind) * 9, *VALUES])
        forms = [[flag, value], [f"{flag}={value}"], [flag]]
        yield from [value] if each.option.positional else rng.choice(forms)


@pytest.mark.parametrize("name", COMMANDS)
def test_what_is_read_without_typer_is_what_typer_reads(name):
    command, rng, accepted = load_command(name), random.Random(name), 0
    declared = parameters(command)
    group = typer.main.get_command(app.build_app(name))
    for _ in range(200):
        args = list(some_words(rng, declared))
        if (plain := parse(command, args)) is not None:
            accepted += 1
            read = group.commands[name].make_context(name, list(args)).params
            for each in declared:
                value, expected = plain.get(each.name, each.default), read[each.name]
                assert (list(value or ()) == list(expected or ())) if each.repeats else value == expected, (
                    args
                )
    assert accepted


def test_a_new_command_is_one_file_and_needs_only_the_standard_library(tmp_path):
    package = shutil.copytree(Path(jitpredict.__file__).parent, tmp_path / "jitpredict")
    (package / "cli/commands/greet.py").write_text(NEW_COMMAND)

    def run(*args):
        command = [sys.executable, "-S", "-E", "-m", "jitpredict", *args]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    done = run("-C", "there", "greet", "--at", "a", "--at=b", "--format", "json")
    assert (done.returncode, done.stdout, done.stderr) == (1, "there ['a', 'b'] json\n", "")
    done = run("greet", "--wrong")
    assert done.returncode == 2 and "needs Typer" in done.stderr
