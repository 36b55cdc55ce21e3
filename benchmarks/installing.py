"""The size and time of each way to install jitpredict, at two revisions of this repository.

    python -m benchmarks.installing OLD NEW FOLDER [pre-commit|prek|action|gitlab|pip]...

FOLDER must be new, and keeps the installations. pre-commit and prek must be on PATH. Warm pip's cache first.
"""

import subprocess
import sys
from pathlib import Path

import yaml

from benchmarks.timing import git, timed

ROOT = Path(__file__).resolve().parents[1]


def recipes(source: Path) -> dict[str, str]:
    """Each revision's own shell commands, which install into $TARGET."""
    steps = yaml.safe_load((source / "action.yml").read_text())["runs"]["steps"]
    job = "\n".join(yaml.safe_load((source / "hooks/gitlab-ci.yml").read_text())["jitpredict"]["script"])
    install = next(line for line in job.splitlines() if "pip install" in line)
    return {
        "pre-commit": 'PRE_COMMIT_HOME="$TARGET" pre-commit install-hooks',
        "prek": 'PREK_HOME="$TARGET" prek install-hooks',
        "action": 'cp -R "$GITHUB_ACTION_PATH" "$TARGET/files"; rm -rf "$TARGET/files/.git"\n'
        + next(step["run"] for step in steps if step["id"] == "install"),
        "gitlab": f'export PIP_PREFIX="$TARGET" PIP_IGNORE_INSTALLED=1; "$PYTHON" -m {install.strip()}',
        "pip": '"$PYTHON" -m venv "$TARGET"; "$TARGET/bin/pip" install --quiet "$GITHUB_ACTION_PATH"',
    }


def measure(revision: str, folder: Path, wanted: list[str]) -> None:
    source, project = folder / "source", folder / "project"
    commit = git(ROOT, "rev-parse", revision)
    git(ROOT, "init", "-q", "-b", "main", str(source))
    git(source, "pull", "-q", str(ROOT), commit)
    git(ROOT, "init", "-q", str(project))
    config = {"repos": [{"repo": source.as_uri(), "rev": commit, "hooks": [{"id": "jitpredict"}]}]}
    (project / ".pre-commit-config.yaml").write_text(yaml.safe_dump(config))
    for name, script in recipes(source).items():
        if wanted and name not in wanted:
            continue
        (target := folder / name).mkdir()
        env = {
            "TARGET": str(target),
            "PYTHON": sys.executable,
            "RUNNER_OS": "Linux",
            "RUNNER_TEMP": str(target),
            "GITHUB_OUTPUT": str(folder / "output"),
            "GITHUB_ACTION_PATH": str(source),
            "JITPREDICT_SOURCE": f"git+{source.as_uri()}@main",
        }
        took = timed(["bash", "-ec", script], project, env=env, sample_every=None)
        size = subprocess.check_output(["du", "-sm", target], text=True).split()[0]
        print(
            f"{commit[:7]} {name}: {size} MB, {took.seconds:.1f} s, {took.cpu_seconds:.1f} s of CPU",
            flush=True,
        )


if __name__ == "__main__":
    old, new, place, *ways = sys.argv[1:]
    for label, each in (("new", new), ("old", old)):
        measure(each, Path(place, label).resolve(), ways)
