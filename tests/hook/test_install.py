import re
import shutil
import sys

import pytest
from hooked import START, attempt, harmless, risky, script, snapshot, verdicts
from repos import Repo

from jitpredict.hook.shim import manual_line, template


def test_installing_twice_changes_nothing_and_uninstalling_restores(started):
    hooks = started.path / ".git/hooks"
    script(hooks / "pre-commit", "echo mine")
    script(hooks / "post-commit", "print(1)", f"#!{sys.executable}").chmod(0o700)
    before = snapshot(started.path)
    started.run("install")
    installed = snapshot(started.path)
    assert {path.parent for path in installed if installed[path] != before.get(path)} == {hooks}
    assert started.run("install").stdout.count("already") == 2
    assert snapshot(started.path) == installed
    started.run("uninstall")
    assert snapshot(started.path) == before


def test_an_earlier_hook_keeps_its_name_its_folder_and_its_veto(started):
    hooks = started.path / ".git/hooks"
    script(hooks / "common.sh", 'echo "ran as $(basename "$0")"; exit ${STATUS:-0}')
    script(
        hooks / "pre-commit", '[ -n "$BASH" ] || exec bash "$0"\n. "$(dirname "$0")/common.sh"', "#!/bin/bash"
    )
    script(hooks / "post-commit", "print('then me')", f"#!{sys.executable}")
    started.run("install")
    done = attempt(started, harmless())
    assert verdicts(done) == ["clean"] and "ran as pre-commit\n" in done.stderr and "then me" in done.stderr
    assert attempt(started, harmless(), env={"STATUS": "3"}).returncode == 1


@pytest.mark.parametrize(
    ("first", "body"),
    [
        pytest.param(
            "#!/usr/bin/env perl",
            'use strict; exec __FILE__ . ".d/scan";',
            marks=pytest.mark.skipif(not shutil.which("perl"), reason="perl is not installed"),
        ),
        ("#!/bin/bash -eu", 'for h in $(find "${BASH_SOURCE[0]}.d" -type f); do "$h"; done'),
        (
            f"#!{sys.executable}",
            '"""Doc."""\nfrom __future__ import annotations\nimport os\nassert __doc__\n'
            'os.execv(__file__ + ".d/scan", ["scan"])',
        ),
    ],
)
def test_a_hook_that_goes_by_its_own_path_still_finds_its_work(started, first, body):
    script(started.path / ".git/hooks/pre-commit", body, first)
    started.run("install", "--hook", "pre-commit")
    script(started.path / ".git/hooks/pre-commit.d/scan", "echo scanned; exit ${STATUS:-0}")
    done = attempt(started, harmless())
    assert verdicts(done) == ["clean"] and done.stderr.count("scanned") == 1
    assert attempt(started, harmless(), env={"STATUS": "3"}).returncode == 1


def test_a_hook_that_cannot_take_the_line_is_left_alone(started):
    hook = script(started.path / "check", "echo linked")
    (started.path / ".git/hooks/pre-commit").symlink_to(hook)
    before = snapshot(started.path)
    assert manual_line("pre-commit") in started.run("install", "--hook", "pre-commit", expect=2).stderr
    assert snapshot(started.path) == before
    started.run("install")
    assert verdicts(attempt(started, harmless())) == ["clean"]


def test_lines_added_to_our_hook_run_and_are_never_lost(hooked):
    hook = hooked.path / ".git/hooks/pre-commit"
    hook.write_text(hook.read_text().replace("\n", "\necho inserted\n", 1) + "echo appended\n")
    for command in ("install", "uninstall"):
        hooked.run(command)
        assert attempt(hooked, harmless()).stderr.startswith("inserted\nappended\n")


def test_a_failure_halfway_changes_nothing(started):
    script(started.path / ".git/hooks/pre-commit", "echo mine")
    (started.path / ".git/hooks/.jitpredict-post-commit").symlink_to(started.path / ".git/HEAD/under")
    before = snapshot(started.path)
    assert "nothing was changed" in started.run("install", expect=2).stderr
    assert snapshot(started.path) == before


@pytest.mark.parametrize("command", ["install", "uninstall"])
def test_the_earlier_layout_is_undone_unless_it_was_edited(started, command):
    hook = script(started.path / ".git/hooks/pre-commit", "")
    kept = script(hook.with_suffix(".before-jitpredict"), "echo mine")
    whole = template("whole-shim.txt").replace(b"@VARIABLES@", b"stage=pre-commit\npython=")
    hook.write_bytes(whole.replace(b"status=0\n", b"status=0\necho added\n"))
    assert "added lines" in started.run(command, expect=2 * (command == "uninstall")).stderr
    hook.write_bytes(whole)
    started.run(command)
    done = attempt(started, harmless())
    assert not kept.exists() and "mine" in done.stderr and len(verdicts(done)) == (command == "install")


def test_a_shared_folder_serves_only_the_repositories_that_asked(tmp_path):
    shared = tmp_path / "it's shared"
    script(shared / "pre-commit", "echo everyone")
    before = snapshot(shared)
    one, two = Repo(tmp_path / "one"), Repo(tmp_path / "two")
    one.git("config", "--global", "core.hooksPath", str(shared))
    one.run("install")
    assert attempt(two, START).stderr == "everyone\n"
    two.run("install")
    one.run("uninstall")
    assert attempt(one, START).stderr == "everyone\n"
    assert verdicts(attempt(two, harmless())) == ["clean"]
    two.run("uninstall")
    assert snapshot(shared) == before


@pytest.mark.parametrize("tracked", [False, True])
def test_a_folder_in_the_work_tree_shows_no_change(started, tracked):
    if tracked:
        script(started.path / ".githooks/pre-commit", "echo ours")
        started.commit("Add a hook")
    started.git("config", "core.hooksPath", ".githooks")
    before = snapshot(started.path)
    started.run("install")
    started.run("uninstall")
    assert snapshot(started.path) == before
    started.run("install")
    assert started.git("status", "--porcelain") == ""
    done = attempt(started, risky())
    assert verdicts(done) == ["buggy"] and ("ours" in done.stderr) == tracked


@pytest.mark.parametrize("fault", ["removed", "cannot import", "crashes"])
def test_a_broken_installation_never_blocks(started, tmp_path, fault):
    started.run("install", "--hook", "pre-commit")
    shim, python, packages = (
        started.path / ".git/hooks/.jitpredict-pre-commit",
        tmp_path / "python",
        tmp_path / "site",
    )
    script(packages / "jitpredict/__init__.py", "import a_missing_module")
    if fault != "removed":
        script(python, "exit 1" if fault == "crashes" else f'exec {sys.executable} "$@"')
    text = re.sub(r"(?m)^python=.*\npackages=.*", f"python={python}\npackages={packages}", shim.read_text())
    shim.write_text(text)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").symlink_to(shutil.which("git"))
    bare = {"PATH": str(tmp_path / "bin")}
    done = attempt(started, risky() | {".jitpredict.toml": 'block = "buggy"'}, env=bare)
    assert verdicts(done) == [] and done.stderr.count("\n") == 1 and "not scored" in done.stderr
    assert "does not fire" in started.run("doctor", expect=2, env=bare).stdout
    started.run("install", "--hook", "pre-commit")
    assert "fires" in started.run("doctor").stdout


def test_hooks_that_are_turned_off_are_refused(started):
    started.git("config", "core.hooksPath", "/dev/null")
    assert "core.hooksPath" in started.run("install", expect=2).stderr
