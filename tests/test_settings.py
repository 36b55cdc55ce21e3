from pathlib import Path

import pytest

from jitpredict.errors import JitError
from jitpredict.settings import Settings, load_settings

FORMAT_1 = (Path(__file__).parent / "fixtures/format1/.jitpredict.toml").read_bytes()


def load(text):
    return load_settings({".jitpredict.toml": text if isinstance(text, bytes) else text.encode()}.get)


@pytest.mark.parametrize("data", [FORMAT_1, b"\xef\xbb\xbf" + FORMAT_1.replace(b"\n", b"\r\n")])
def test_a_format_1_file_keeps_its_meaning(data):
    assert load(data) == Settings(
        format=1,
        model="models/team.json",
        block="high",
        fail_on="buggy",
        include=("tools/deploy", "examples/server/"),
        exclude=("src/legacy/**", "!src/legacy/core.py"),
        fix_patterns=(r"^BUG-\d+", r"\bbehoben\b"),
        not_fix_patterns=(r"^\[bot\]",),
        fix_commits="labels/fixes.txt",
        issues="labels/issues.json",
        szz="classic",
        references=False,
    )


def test_sources_in_order():
    files = {"pyproject.toml": b'[tool.ruff]\nx = 1\n[tool.jitpredict]\nfail_on = "never"'}
    assert load_settings(files.get) == Settings(fail_on="never")
    files[".jitpredict.toml"] = b'szz = "classic"\n[tool.jitpredict]\nblock = "buggy"'
    assert load_settings(files.get) == Settings(szz="classic", block="buggy")


@pytest.mark.parametrize("data", [None, b"not [ toml", b'dependencies = ["jitpredict"]'])
def test_a_pyproject_without_settings_gives_the_defaults(data):
    assert load_settings({"pyproject.toml": data}.get) == Settings()


@pytest.mark.parametrize(
    "table", ["tool.jit-predict", "tool.JIT_predict", "tool.jitpredic", "tools.jitpredict", "jitpredict"]
)
def test_a_mistyped_table_is_named(repo, table):
    repo.commit("Start", {"pyproject.toml": f'[{table}]\nblock = "high"\n'})
    assert f"[{table}] is not read; did you mean [tool.jitpredict]?" in repo.run("score", expect=2).stderr


@pytest.mark.parametrize(
    "data",
    [
        b"[tool.jitpredictor]\nx = 1",
        b"[tool.uv.sources.jitpredict]\nx = 1",
        b"text = '''\n[jitpredict]\n'''",
        b"[tool.jit-predict]\nx = 1\n[tool.jitpredict]",
    ],
)
def test_other_tools_tables_are_left_alone(data):
    assert load_settings({"pyproject.toml": data}.get) == Settings()


def test_loosely_written_values():
    assert load("exclude = 'gen/'\nmodel = '.\\m\\a.json'") == Settings(exclude=("gen/",), model="m/a.json")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("failon = 'high'", "did you mean 'fail-on'"),
        ("block = 'hihg'", "did you mean 'high'"),
        ("block = true", "use one of: never, high, buggy"),
        ("[tool.jitpredikt]\nblock = 'high'", "did you mean 'jitpredict'"),
        ("shiny = 1\nformat = 2", "upgrade jitpredict"),
        ("format = true", "not a format number"),
        ("references = 'no'", "true or false"),
        ("fail-on = 'high'\nfail_on = 'never'", "set twice"),
        ("include = [1]", "expected some text"),
        ("model = '../m.json'", "not a file of the repository"),
        ("model = '/m.json'", "not a file of the repository"),
        ("issues = 'C:\\m.csv'", "not a file of the repository"),
        ("issues = '.git/config'", "not a file of the repository"),
        ('fix-patterns = ["\\bfix"]', "single quotes"),
        ('fix-patterns = ["\\d+"]', "single quotes"),
        ("fix-patterns = ['(']", "not a regular expression"),
        ("block = ", "not valid TOML"),
        ("block = 'high'".encode("utf-16"), "UTF-8"),
        pytest.param("a = " + "[" * 50_000, "nested too deeply", id="deep list"),
        pytest.param("a." * 50_000 + "a = 1", "nested too deeply", id="deep key"),
        pytest.param('"#".' * 50_000 + "a = 1", "nested too deeply", id="deep quoted key"),
        pytest.param("a = {" + "a." * 50_000 + "a = 1}", "nested too deeply", id="deep inline key"),
        pytest.param("format = 0x" + "f" * 9000, "upgrade", id="huge number"),
        pytest.param("#" * 2_000_000, "larger than", id="oversized"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(JitError, match=cause) as caught:
        load(text)
    assert str(caught.value).startswith(".jitpredict.toml: ")
    assert str(caught.value).isprintable()


def test_a_sparse_checkout_keeps_the_committed_settings(repo):
    files = {".jitpredict.toml": 'exclude = ["old.py"]\nfix-commits = "tools/fixes"', "tools/fixes": ""}
    commit = repo.commit("Start", files | {"src/old.py": "a = 1\n", "src/new.py": "b = 1\n"})
    repo.git("sparse-checkout", "set", "--no-cone", "/src/")
    assert not (repo.path / ".jitpredict.toml").exists()
    assert repo.rows()[commit]["code_la"] == 1
    repo.git("sparse-checkout", "disable")
    repo.git("rm", "-q", ".jitpredict.toml")
    assert repo.rows()[commit]["code_la"] == 2
