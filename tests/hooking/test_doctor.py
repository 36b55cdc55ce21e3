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
