import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from jitpredict.cli.app import build_app
from jitpredict.cli.commands import COMMANDS, load_command
from jitpredict.cli.reference import reference
from jitpredict.history.feature_names import KAMEI, NAMES

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "models/README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_command_reference_is_current():
    assert re.findall(r"^## (\w+)$", reference(), re.MULTILINE) == list(COMMANDS)
    assert (ROOT / "docs/commands.md").read_text() == reference()


@pytest.mark.parametrize("name", COMMANDS)
def test_help_shows_each_summary_whole_and_the_reference_names_each_option(name):
    def help_of(*command):
        return CliRunner().invoke(build_app(), [*command, "--help"], terminal_width=72).output

    summary = load_command(name).__doc__.splitlines()[0]
    assert summary.endswith(".") and f" {summary}\n" in help_of()
    section = reference().partition(f"## {name}\n")[2].partition("\n## ")[0]
    flags = set(re.findall(r"--[\w-]+", help_of(name))) - {"--help"}
    assert flags == set(re.findall(r"--[\w-]+", section))


def test_each_command_shows_an_example():
    assert reference().count("Example: `jitpredict") >= len(COMMANDS)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_further_feature_is_documented():
    text = (ROOT / "docs/metrics.md").read_text()
    assert [name for name in NAMES if name not in KAMEI and f"`{name}`" not in text] == []


def test_the_readme_prints_the_recipes_that_are_tested():
    def recipes(*names):
        text = "".join((ROOT / name).read_text() for name in names)
        return re.findall(r"```yaml\n(.*?)```", text, re.DOTALL)

    tested = recipes("docs/hooks.md", "docs/ci.md")
    assert [recipe in tested for recipe in recipes("README.md")] == [True, True]
