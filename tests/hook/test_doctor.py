from hooked import script


def test_it_fires_the_hooks_without_a_commit_or_anybody_elses_hook(started):
    script(started.path / ".git/hooks/pre-commit", "touch ran")
    assert "none installed" in started.run("doctor").stdout
    started.run("install")
    assert started.run("doctor").stdout.count(" fires") == 2
    assert started.git("status", "--porcelain") == "" and started.git("rev-list", "--count", "HEAD") == "1"


def test_a_hook_that_git_would_skip_is_a_fault(hooked):
    (hooked.path / ".git/hooks/pre-commit").chmod(0o644)
    assert "not executable" in hooked.run("doctor", expect=2).stdout
    hooked.git("config", "core.hooksPath", "elsewhere")
    assert hooked.run("doctor", expect=2).stdout.count("does not fire") == 2
    hooked.run("uninstall")
    assert not (hooked.path / ".git/hooks/pre-commit").exists()


def test_a_damaged_model_is_a_fault(started):
    started.write({".git/jitpredict/model.json": "{"})
    assert "damaged" in started.run("doctor", expect=2).stdout


def test_blocking_needs_a_hook_that_can_block(started):
    started.write({".jitpredict.toml": 'block = "high"'})
    started.run("install", "--hook", "post-commit")
    assert "no hook that can block" in started.run("doctor", expect=2).stdout
    started.run("install", "--hook", "pre-push")
    assert "hooks block at high" in started.run("doctor").stdout


def test_a_missing_file_that_a_setting_names_is_a_fault(started):
    started.write({".jitpredict.toml": 'issues = "bugs.json"\nfix-commits = "fixes.txt"'})
    assert started.run("doctor", expect=2).stdout.count("which is missing") == 2
    started.write({"bugs.json": "[]", "fixes.txt": ""})
    started.run("doctor")


def test_one_commit_is_singular(started):
    started.run("score")
    assert "1 commit, " in started.run("doctor").stdout
