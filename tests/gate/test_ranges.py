import pytest
from changes import harmless, on_main, pull_request, risky, trial_merge

from jitpredict.errors import JitError
from jitpredict.git.repository import Repository
from jitpredict.ranges.span import Span, find_span

ZEROS = "0" * 40


def span(repo, env, given=None):
    return find_span(Repository(str(repo.path)), given, env)


def against(base, head):
    return Span(base, base, head, base)


@pytest.fixture
def base(repo):
    return repo.git("rev-parse", "main")


def test_a_given_range_takes_rules_from_its_target_and_the_diff_from_the_merge_base(repo, base):
    head, tip = harmless(repo), on_main(repo, harmless)
    for text in ("main..topic", "main...topic", "main.."):
        assert span(repo, {}, text) == Span(tip, base, head, tip)


@pytest.mark.parametrize("checkout", ["merge", "head", "target"])
def test_a_pull_request_with_a_stale_base(repo, base, github, tmp_path, checkout):
    harmless(repo)
    tip = on_main(repo, risky)
    head = repo.merge("main")
    event = pull_request(base, head, fork=checkout != "head")
    if checkout == "merge":
        env = github("pull_request", "refs/pull/1/merge", trial_merge(repo), pull_request=event)
    elif checkout == "head":
        env = github("pull_request", "refs/pull/1/merge", "f" * 40, pull_request=event)
        repo = repo.clone(tmp_path / "clone")
    else:
        env = github("pull_request_target", "refs/heads/main", tip, pull_request=event)
    assert span(repo, env) == against(tip, head)


def test_the_branches_of_a_fork_are_not_trusted(repo, base, github):
    repo.git("update-ref", "refs/remotes/origin/main", risky(repo))
    head = harmless(repo)
    env = github("pull_request", "refs/pull/1/merge", "f" * 40, pull_request=pull_request(base, head, True))
    assert span(repo, env) == against(base, head)


def test_a_job_run_again_after_the_merge_sees_the_same_change(repo, base, github):
    head = risky(repo)
    repo.git("update-ref", "refs/remotes/origin/main", head)
    env = github("pull_request", "refs/pull/1/merge", "f" * 40, pull_request=pull_request(base, head))
    assert span(repo, env) == against(base, head)


def test_an_unfetched_head_names_the_step_to_add(repo, base, github):
    env = github("pull_request_target", "refs/heads/main", base, pull_request=pull_request(base, "a" * 40))
    with pytest.raises(JitError, match=f"- run: git fetch origin {'a' * 40}"):
        span(repo, env)


def test_a_merge_group(repo, base, github):
    harmless(repo)
    head = trial_merge(repo)
    env = github("merge_group", "refs/heads/queue", head, merge_group={"base_sha": base, "head_sha": head})
    assert span(repo, env) == against(base, head)


def test_pushes(repo, base, github):
    def pushed(before, after, branch="topic"):
        return span(repo, github("push", f"refs/heads/{branch}", after, before=before, after=after))

    first, second = harmless(repo), harmless(repo)
    repo.git("update-ref", "refs/remotes/origin/main", base)
    assert pushed(first, second) == Span(first, first, second, base)
    assert pushed(first, second, "main") == against(first, second)
    assert pushed(second, ZEROS) == against(second, second)
    for before in (
        ZEROS,
        "e" * 40,
        second,
    ):  # A new branch, and force-pushes with and without the old commit.
        assert pushed(before, first) == against(base, first)
    tip = on_main(repo, risky)
    repo.git("update-ref", "refs/remotes/origin/main", tip)
    assert pushed(second, merge := repo.merge("main")) == against(tip, merge)
    with pytest.raises(JitError, match="give a range"):
        pushed(ZEROS, tip, "main")


def test_a_force_push_to_the_default_branch(repo, base, github):
    first, head = risky(repo), harmless(repo)
    push = {"before": "e" * 40, "after": head, "forced": True}
    env = github("push", "refs/heads/main", head, **push, commits=[{"id": first}, {"id": head}])
    assert span(repo, env) == against(base, head)
    env = github("push", "refs/heads/main", head, **push, commits=[])
    assert "git fetch origin eeee" in repo.run("gate", env=env, expect=2).stderr
    assert "not judged" in repo.run("gate", "--fail-on=never", env=env).stderr


def test_pull_request_target_takes_another_target_from_the_event(repo, base, github):
    head = harmless(repo)
    tip = on_main(repo, harmless)
    on_main(repo, harmless)
    default = trial_merge(repo)
    repo.git("update-ref", "refs/remotes/origin/release", tip)
    event = pull_request(base, head, fork=True)
    event["base"]["ref"] = "release"
    env = github("pull_request_target", "refs/heads/main", default, pull_request=event)
    for owner, target in (("guest", base), ("team", tip)):
        repo.git("config", "remote.origin.url", f"https://example.com/{owner}/app")
        assert span(repo, env) == Span(target, base, head, target)


def test_events_that_name_no_change(repo, base, github):
    env = github("schedule", "refs/heads/main", base)
    for broken in (
        {},
        {"GITHUB_EVENT_PATH": "absent.json"},
        {"GITHUB_EVENT_PATH": str(repo.path / "core.py")},
    ):
        with pytest.raises(JitError, match="jitpredict gate"):
            span(repo, env | broken)


def test_gitlab(repo, base):
    head, tip = harmless(repo), on_main(repo, harmless)
    branch = {"GITLAB_CI": "true", "CI_COMMIT_SHA": head, "CI_DEFAULT_BRANCH": "main"}
    request = branch | {"CI_MERGE_REQUEST_DIFF_BASE_SHA": base, "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": ""}
    assert span(repo, request) == against(base, head)
    repo.git("update-ref", "refs/remotes/origin/main", tip)
    request["CI_MERGE_REQUEST_TARGET_BRANCH_NAME"] = "main"
    merged_results = request | {
        "CI_COMMIT_SHA": trial_merge(repo),
        "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": head,
        "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": tip,
    }
    for env in (
        request,
        merged_results,
        branch | {"CI_COMMIT_BEFORE_SHA": ZEROS, "CI_COMMIT_BRANCH": "topic"},
    ):
        assert span(repo, env) == Span(tip, base, head, tip)


def test_outside_ci_the_upstream_comes_before_the_default_branch(repo, base, tmp_path):
    pushed = harmless(repo)
    assert span(repo, {}) == against(base, pushed)
    repo.git("checkout", "-q", "main")
    with pytest.raises(JitError, match="give a range"):
        span(repo, {})
    clone = repo.clone(tmp_path / "clone")
    assert span(clone, {}) == against(base, base)
    with pytest.raises(JitError, match="give a range"):
        span(clone, {"CI": "true"})
    clone.git("checkout", "-q", "topic")
    assert span(clone, {}) == against(base, pushed)
    head = harmless(clone)
    assert span(clone, {}) == against(pushed, head)
    assert span(clone, {"CI": "true"}) == against(base, head)


@pytest.mark.parametrize("depth", [1, 2])
def test_a_shallow_checkout_names_the_line_to_add(repo, base, github, tmp_path, depth):
    head = harmless(repo)
    clone = repo.clone(tmp_path / "clone", f"--depth={depth}")
    services = {
        "`fetch-depth: 0` under": github("pull_request", "", head, pull_request=pull_request(base, head)),
        '`GIT_DEPTH: "0"` under': {"GITLAB_CI": "true", "CI_MERGE_REQUEST_DIFF_BASE_SHA": base},
    }
    for line, env in services.items():
        assert line in clone.run("gate", "--fail-on", "never", env=env, expect=2).stderr
    with pytest.raises(JitError, match="git fetch --unshallow"):
        span(clone, {}, "HEAD~1..HEAD")


def test_a_depth_that_hides_nothing_is_fine(repo, base, tmp_path):
    head = harmless(repo)
    assert span(repo.clone(tmp_path / "clone", "--depth=3"), {}, "HEAD~1..") == against(base, head)


def test_a_partial_clone_is_refused(repo, tmp_path):
    repo.commit("Reword", {"README.md": "Hi\n"})
    repo.git("config", "uploadpack.allowFilter", "true")
    with pytest.raises(JitError, match="without `--filter`"):
        span(repo.clone(tmp_path / "clone", "--filter=blob:none"), {}, "HEAD~1..")


def test_a_clone_that_lacks_only_large_files_gets_the_same_result(repo, tmp_path):
    repo.commit("Add a picture", {"logo.png": b"\0" * 50_000})
    repo.commit("Drop the picture", {"logo.png": None})
    repo.commit("Extend", {"core.py": "x = 1\n"})
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = repo.clone(tmp_path / "clone", "--filter=blob:limit=40k")
    assert clone.json("gate", "HEAD~1..") == repo.json("gate", "HEAD~1..")


def test_unrelated_histories_are_refused(repo):
    repo.git("checkout", "-q", "--orphan", "other")
    harmless(repo)
    with pytest.raises(JitError, match="no commit in common"):
        span(repo, {}, "main..other")


@pytest.mark.parametrize("name", ["origin/main", "refs/remotes/origin/main", "origin/main~1"])
def test_the_advised_fetch_cures_a_single_branch_clone(repo, tmp_path, name):
    harmless(repo)
    clone = repo.clone(tmp_path / "clone", "--single-branch")
    advised = clone.run("gate", f"{name}..HEAD", expect=2).stderr.split("`")[1]
    assert advised == "git fetch origin main:refs/remotes/origin/main"
    clone.git(*advised.split()[1:])
    assert "passed" in clone.run("gate", f"{name}..HEAD").stdout


def test_a_pushed_branch_never_stands_in_for_a_missing_default_branch(repo):
    before, head = harmless(repo), harmless(repo)
    env = {"GITLAB_CI": "true", "CI_COMMIT_SHA": head, "CI_COMMIT_BEFORE_SHA": before}
    with pytest.raises(JitError, match="git fetch origin trunk:refs/remotes/origin/trunk"):
        span(repo, env | {"CI_COMMIT_BRANCH": "topic", "CI_DEFAULT_BRANCH": "trunk"})
