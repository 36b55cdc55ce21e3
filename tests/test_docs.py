import re
from pathlib import Path

import pytest

from jitpredict.cli.commands import COMMANDS
from jitpredict.cli.reference import reference
from jitpredict.history.feature_names import KAMEI, NAMES

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "models/README.md", *sorted((ROOT / "docs").glob("*.md"))]


def options_by_command(text):
    """Typer's releases lay help out differently, so only its content is compared."""
    sections = re.findall(r"^## (\w+)\n(.*?)(?=^## |\Z)", text, re.DOTALL | re.MULTILINE)
    return {name: set(re.findall(r"^  (--[\w-]+)", body, re.MULTILINE)) for name, body in sections}


def test_the_command_reference_is_current():
    current = options_by_command(reference())
    assert list(current) == list(COMMANDS)
    assert options_by_command((ROOT / "docs/commands.md").read_text()) == current


def test_each_command_shows_an_example():
    assert reference().count("Example: jitpredict") >= len(COMMANDS)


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
