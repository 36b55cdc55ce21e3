"""Imports point one way: a package may use only what stands before it in the pipeline."""

import ast
import re
from collections.abc import Iterator
from graphlib import TopologicalSorter
from pathlib import Path

import jitpredict

ROOT = Path(jitpredict.__file__).parent
ORDER = """
    __version__ errors progress filesystem fingerprint termination in_thread wording garbage
    day_and_month settings output
    git parallel source change messages project history labels hazards scoring tables learning
    ranges review suspects files training gate report hook frames api cli __init__ __main__
""".split()  # noqa: SIM905


def imported(source: str, package: tuple[str, ...]) -> Iterator[str]:
    """The dotted names in jitpredict that a module imports, wherever the statement stands."""
    for node in ast.walk(ast.parse(source)):
        names = []
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else ()
            names = [".".join(filter(None, (*base, node.module, alias.name))) for alias in node.names]
        yield from (name for name in names if name.startswith("jitpredict."))


def test_imports_point_one_way():
    wrong = []
    for path in ROOT.rglob("*.py"):
        parts = path.relative_to(ROOT.parent).with_suffix("").parts
        assert parts[1] in ORDER, f"give {parts[1]} a place in ORDER"
        allowed = ORDER[: ORDER.index(parts[1]) + 1]
        used = {name.split(".")[1] for name in imported(path.read_text(encoding="utf-8"), parts[:-1])}
        wrong += [f"{'.'.join(parts)} imports {name}" for name in used if name not in allowed]
    assert not wrong


def test_no_modules_import_each_other_in_a_cycle():
    paths = {
        ".".join(path.relative_to(ROOT.parent).with_suffix("").parts): path for path in ROOT.rglob("*.py")
    }
    modules = {name.removesuffix(".__init__") for name in paths}
    needs = {}
    for name, path in paths.items():
        used = imported(path.read_text(encoding="utf-8"), tuple(name.split(".")[:-1]))
        needs[name.removesuffix(".__init__")] = {n if n in modules else n.rpartition(".")[0] for n in used}
    del needs["jitpredict"]  # It offers the API lazily, and every module may ask it for the version.
    assert set(TopologicalSorter(needs).static_order()) >= needs.keys()  # A cycle raises, and is named.


def test_every_form_of_import_is_seen():
    source = "import jitpredict.cli.app\nfrom jitpredict import api\ndef f():\n    from ..gate import judge"
    assert list(imported(source, ("jitpredict", "git"))) == [
        "jitpredict.cli.app",
        "jitpredict.api",
        "jitpredict.gate.judge",
    ]


def test_only_history_touches_its_store_and_its_packed_owners():
    private = re.compile(r"\.(?:database|miner|digester)\b(?! import)|\bSHIFT\b")
    outside = (path for path in ROOT.rglob("*.py") if path.relative_to(ROOT).parts[0] != "history")
    touching = [path.name for path in outside if private.search(path.read_text(encoding="utf-8"))]
    assert not touching
