import re
import shutil
import sys

import pytest
from hooked import START, attempt, harmless, risky, script, snapshot, verdicts
from repos import Repo

from jitpredict.hooking.shim import manual_line


def test_installing_twice_changes_nothing_and_uninstalling_restores(started):
    hooks = started.path / ".git/hooks"
    script(hooks / "pre-commit", "echo mine")
    (hooks / "post-commit").symlink_to("../../nowhere")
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


def test_a_hook_that_cannot_be_moved_is_left_alone(started):
    body = "import os, sys; print(os.path.basename(sys.argv[0]))"
    hook = script(started.path / ".git/hooks/pre-commit", body, f"#!{sys.executable}")
    assert manual_line("pre-commit") in started.run("install", "--hook", "pre-commit", expect=2).stderr
    started.run("install")
    assert body in hook.read_text() and verdicts(attempt(started, harmless())) == ["clean"]


def test_lines_added_to_the_shim_run_and_are_never_lost(hooked):
    with open(hooked.path / ".git/hooks/pre-commit", "a") as shim:
        shim.write("echo appended\n")
    hooked.run("install")
    assert "added lines" in hooked.run("uninstall", expect=2).stderr
    assert "appended" in attempt(hooked, harmless()).stderr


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
    shim, python, packages = started.path / ".git/hooks/pre-commit", tmp_path / "python", tmp_path / "site"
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
