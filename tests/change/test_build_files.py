"""Which build and configuration files are scored, and what counts as a change to one."""

import pytest

from jitpredict.history.feature_names import BUILD, NAMES
from jitpredict.scoring.model.model import Formula
from jitpredict.source.kinds import CONFIG, FileKinds

SCORED = """Dockerfile Dockerfile.dev Makefile CMakeLists.txt meson.build package.json tsconfig.base.json
    pom.xml go.mod requirements-dev.txt webpack.config.js deploy/app.yaml .github/workflows/ci.yml
    web/site.css src/App/appsettings.json src/App/App.csproj src/main.unheard"""
NOT_SCORED = """README.md yarn.lock logo.svg po/de.po web/locales/de.json config/locales/en.yml
    data/towns.yaml src/towns.json towns.csv .gitignore .github/SECURITY.md .github/ISSUE_TEMPLATE/bug.yml
    tests/Dockerfile docs/site.css vendor/Makefile src/messages_de.properties config-schema.json
    api/openapi.yaml"""

# The file, its two versions, then the lines added, the lines deleted and the bumps.
EDITS = [
    ("Dockerfile", "FROM python:3.12\n", "FROM python:3.13-alpine\n", (1, 1, 0)),
    ("a/Dockerfile", "FROM python:3.12\n", "FROM python:3.13\n", (0, 0, 1)),
    ("b/Dockerfile", "# Old\nRUN make\n", "# New\n\nRUN  make\n", (0, 0, 0)),
    ("package.json", '{\n"a": "^1.2.3"\n}\n', '{\n"a": "^2.0.0-rc.1"\n}\n', (0, 0, 1)),
    ("a/package.json", '{\n"webpack": "^5.0.0"\n}\n', '{\n"vite": "^5.0.0"\n}\n', (1, 1, 0)),
    ("b/package.json", '{"files": ["a", "b"]}\n', '{\n  "files": [\n    "a",\n    "b"\n  ]\n}\n', (0, 0, 0)),
    ("ci.yml", "- uses: a/b@v3\n", "- uses: a/b@v4\n", (0, 0, 1)),
    ("pinned.yml", f"- uses: a/b@{'1a' * 20} # v3\n", f"- uses: a/b@{'2b' * 20} # v4\n", (0, 0, 1)),
    ("limits.yml", "ratio: 0.5\n", "ratio: 0.9\n", (1, 1, 0)),
    ("hosts.yml", "host: 10.0.0.1\n", "host: 10.0.0.2\n", (1, 1, 0)),
    ("nested.yml", "a:\n  b: 1\nc: 2\n", "a:\n  b: 1\n  c: 2\n", (1, 1, 0)),
    ("requirements.txt", "a==1.2\n# Why\n", "a==1.3\n# Because\n", (0, 0, 1)),
    ("pom.xml", "<version>1.1-SNAPSHOT</version>\n", "<version>1.1</version>\n", (0, 0, 1)),
    ("a/pom.xml", "<a>\n<b>1</b>\n</a>\n", "<a>\n  <!-- Why -->\n  <b>1</b>\n</a>\n", (0, 0, 0)),
    ("a.css", "a { margin: 1.5em; }\n", "a { margin: 2.5em; }\n", (1, 1, 0)),
    ("b.css", "a { color: red; }\n", "/* Links */\na {\n  color: red;\n}\n", (0, 0, 0)),
    ("setup.cfg", "[a]\n; Old\nb = 1\n", "[a]\n; New\nb = 1\n", (0, 0, 0)),
]


def test_which_files_are_scored():
    kinds = FileKinds({}, (), ("ops/",))
    paths = [*SCORED.split(), *NOT_SCORED.split(), "ops/Dockerfile", "ops/run.py"]
    assert [path for path in paths if kinds.kind(path) == CONFIG and kinds.is_build(path)] == SCORED.split()


def test_what_counts_in_a_build_file(repo):
    repo.commit("Start", {path: old for path, old, _, _ in EDITS})
    commits = {path: repo.commit("Change", {path: new}) for path, _, new, _ in EDITS}
    rows = repo.rows()
    names = ("build_la", "build_ld", "build_bumps")
    found = {path: tuple(rows[commit][name] for name in names) for path, commit in commits.items()}
    assert found == {path: expected for path, _, _, expected in EDITS}
    assert not any(row["code_la"] or row["code_ld"] for row in rows.values())


def test_the_order_of_steps_counts(repo):
    steps = ["COPY requirements.txt /application/\n", "RUN pip install -r requirements.txt\n"]
    repo.commit("Start", {"Dockerfile": "".join(steps)})
    swap = repo.commit("Swap", {"Dockerfile": "".join(reversed(steps))})
    assert repo.rows()[swap]["build_files"] == 1


@pytest.mark.parametrize("image", ["python:3.13", "python:3.13-alpine"])
def test_it_is_never_told_as_no_change(repo, image):
    repo.commit("Start", {"Dockerfile": "FROM python:3.12\n"})
    repo.commit("Change", {"Dockerfile": f"FROM {image}\n"})
    said = repo.run("score", "HEAD").stdout
    assert "clean" in said and "no code changed" not in said


def test_an_excluded_file_is_not_scored(repo):
    repo.commit("Start", {".jitpredict.toml": 'exclude = ["ops/"]\n'})
    repo.commit("Add", {"ops/Dockerfile": "FROM scratch\n"})
    (found,) = repo.json("score", "HEAD")["commits"]
    assert not any(found["metrics"][name] for name in BUILD)
    assert [file["path"] for file in found["unscored"]] == ["ops/Dockerfile"]


@pytest.mark.parametrize(
    ("fixed", "is_blamed"),
    [
        ({"Dockerfile": "FROM python:3.12\nEXPOSE 8080\n"}, True),
        ({"Dockerfile": "FROM python:3.13\nEXPOSE 80\n"}, False),
        ({"Dockerfile": "FROM python:3.12\nEXPOSE 8080\n", "a.py": "serve(8080)\n"}, False),
    ],
    ids=["its line", "a bump", "in passing"],
)
def test_a_fix_blames_the_lines_of_a_build_file(repo, fixed, is_blamed):
    repo.commit("Start", {"a.py": "serve(80)\n"})
    cause = repo.commit("Add an image", {"Dockerfile": "FROM python:3.12\nEXPOSE 80\n"})
    repo.commit("Fix the crash on start", fixed)
    assert repo.rows()[cause]["buggy"] == is_blamed


def settings(name, version="1.0.0"):
    return "".join(f"{name}_{number}: {version}\n" for number in range(200))


def test_a_large_change_of_settings_is_flagged_and_as_many_bumps_are_not(repo):
    repo.commit("Start", {f"deploy/{part}.yml": settings(f"old_{part}") for part in "abc"})
    for number in range(60):
        repo.commit("Step", {"a.py": f"run({number})\n"})
    repo.commit("Swap", {f"deploy/{part}.yml": settings(f"new_{part}") for part in "abc"})
    repo.commit("Bump", {f"deploy/{part}.yml": settings(f"new_{part}", "2.0.0") for part in "abc"})
    found = {each["subject"]: each for each in repo.json("score", "HEAD~2..HEAD")["commits"]}
    assert (found["Swap"]["verdict"], found["Bump"]["verdict"]) == ("buggy", "clean")
    assert "it changes 600 lines in 3 build or configuration files" in found["Swap"]["reasons"]


def test_a_model_that_did_not_learn_from_build_files_does_not_score_them():
    part = {"type": "linear", "weight": 1.0, "slopes": [1.0], "centres": [0.0]}
    formula = {"intercept": 0.0, "parts": [part], "idle": 0.002}
    row = [9.0 if name in BUILD else 0.0 for name in NAMES]
    assert Formula(formula | {"features": ["logic_la"]}).probability(row) == 0.002
    assert Formula(formula | {"features": ["build_la"]}).probability(row) == pytest.approx(10 / 11)
