"""The user's own hook runs as it did before `install`, and is never missing."""

import os
import sys
from contextlib import suppress

import pytest
from hooked import add_remote, attempt, harmless, risky, script, snapshot, verdicts

from jitpredict.cli.commands.install import install
from jitpredict.cli.commands.uninstall import uninstall
from jitpredict.hook.handover import with_handover
from jitpredict.hook.shim import manual_line, template

LAUNCHER = f"""'''exec' {sys.executable} "$0" "$@"\n' '''\nprint("mine")"""


@pytest.mark.parametrize(
    ("text", "edited"),
    [
        (f"#!/bin/sh\n{LAUNCHER}", False),
        (LAUNCHER, False),
        ('#!/bin/sh\n# \\\nexec tclsh "$0" "$@"', False),
        ("#!/bin/sh\n':' //; exec node \"${0}\"", False),
        ('#!/bin/bash\nme=${BASH_SOURCE[0]}\ntail -n +4 "$me" | ruby', False),
        ('#!/bin/sh\necho "$(sed 1,3d "$0")"', False),
        ("#!/bin/sh\nexec ruby -x .git/hooks/pre-commit", False),
        ('#!/usr/bin/python3\n"""Doc."""; print(1)', False),
        ("#!/usr/bin/python3\nprint(open(__file__).readlines()[2])", False),
        ('#!/bin/sh -e\n. "$(dirname -- "$0")/common.sh"\necho "$0: failed" >&2', True),
        ("#!/usr/bin/env -S bash -euo pipefail\ngit diff | awk '{ print $0 }' # all", True),
        ('#!/bin/sh\n# See $0.\nfor h in "$0".d/* "${0%/*}/x"; do "$h"; done', True),
    ],
)
def test_only_a_script_that_does_not_read_itself_takes_the_line(text, edited):
    assert bool(with_handover(f"{text}\n".encode(), "pre-commit")) == edited


@pytest.mark.parametrize("has_our_line", [False, True])
def test_a_launcher_is_left_as_its_owner_wrote_it(started, has_our_line):
    hook = script(started.path / ".git/hooks/pre-commit", LAUNCHER)
    before = hook.read_bytes()
    if has_our_line:
        hook.write_bytes(with_handover(b"#!/bin/sh\n", "pre-commit") + before.partition(b"\n")[2])
    assert manual_line("pre-commit") in started.run("install").stderr
    assert hook.read_bytes() == before and "mine" in attempt(started, harmless()).stderr


@pytest.mark.parametrize(
    ("first", "above", "below"),
    [
        ("#!/bin/sh -eu", "echo above; word=below", 'echo "$word $(cat)"'),
        (f"#!{sys.executable}", "print('above'); word = 'below'", "print(word, open(0).read())"),
    ],
)
def test_lines_above_ours_run_once(started, tmp_path, first, above, below):
    add_remote(started, tmp_path / "origin")
    hook = script(started.path / ".git/hooks/pre-push", below, first)
    started.run("install", "--hook=pre-push")
    hook.write_text(hook.read_text().replace("\n", f"\n{above}\n", 1))
    head = started.commit("Block", {".jitpredict.toml": 'block = "buggy"'})
    done = started.try_git("push", "origin", "main")
    said = done.stdout + done.stderr
    assert said.count("above\n") == said.count(f"below refs/heads/main {head}") == said.count("pushing") == 1
    assert done.returncode == 0
    started.commit("Engine", risky())
    assert started.try_git("push", "origin", "main").returncode == 1


@pytest.mark.parametrize("command", [install, uninstall])
@pytest.mark.parametrize("whole_shim", [False, True])
def test_the_hook_is_old_or_new_after_every_step_and_an_interrupt_undoes_them(
    started, monkeypatch, command, whole_shim
):
    hook = script(started.path / ".git/hooks/pre-commit", "echo mine")
    if whole_shim:
        hook.rename(hook.with_suffix(".before-jitpredict"))
        whole = template("whole-shim.txt").replace(b"@VARIABLES@", b"stage=pre-commit\npython=")
        script(hook, "").write_bytes(whole)
    elif command is uninstall:
        started.run("install")
    before, old, seen, left = snapshot(hook.parent), hook.read_bytes(), set(), 0

    def watched(real):
        def step(*args, **options):
            nonlocal left
            real(*args, **options)
            seen.add(hook.read_bytes() if hook.exists() else None)
            left -= 1
            if left == 0:
                raise KeyboardInterrupt

        return step

    for name in ("rename", "replace"):
        monkeypatch.setattr(os, name, watched(getattr(os, name)))
    for steps in range(1, 20):
        left = steps
        with suppress(KeyboardInterrupt):
            command(str(started.path))
            break
        assert snapshot(hook.parent) == before
    assert steps > 1 and seen == {old, hook.read_bytes()}
    done = attempt(started, harmless())
    assert "mine" in done.stderr and len(verdicts(done)) == (command is install)
