"""Each manifest's direct dependencies, as pairs of a name and a constraint."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any
from xml.etree import ElementTree

from jitpredict.source.source import Source
from jitpredict.source.tree import walk

Pairs = Iterator[tuple[str, str]]

_REQUIREMENT = (
    r"(?m)^[ \t]*([A-Za-z0-9][\w.-]*+)[ \t]*(?:\[[^\]\n]*\])?[ \t(]*([<>=~!][^;#\\\n)]*?)(?= --|[;#\\)]|$)"
)
_COMPILED = r"(?im)^[ \t]*#(?: via\b|.*\bauto-?generated\b)"
_VARIABLE = r"""\b([A-Za-z_]\w*)["']?\]?\s*[=:]\s*["'](\d[^"'\s]*)["']"""
_GO_MAJOR = r"[/.]v\d+$"


def _text(source: Source) -> str:
    return source.text.decode(errors="replace")


def _select(node: Any, path: list[str]) -> Iterator[Any]:
    if not path:
        yield node
    elif isinstance(node, dict):
        for key, child in node.items():
            if path[0] in ("*", key):
                yield from _select(child, path[1:])


def _tables(
    loads: Callable[[str], Any], places: str, source: Source, ignored: str = "$^", fold: bool = False
) -> Pairs:
    """A place holds a table of names, or a list of Python requirements."""
    document = loads(_text(source))
    for section in (each for place in places.split() for each in _select(document, place.split("."))):
        if isinstance(section, list):
            yield from _requirements("\n".join(each for each in section if isinstance(each, str)))
        elif isinstance(section, dict):
            for name, value in section.items():
                version = value.get("version") if isinstance(value, dict) else value
                if isinstance(version, str) and not re.match(ignored, name):
                    yield _python_name(name) if fold else name, version


def _pnpm(source: Source) -> Pairs:
    catalogs = [each for each in source.statements if each.first in (b"catalog", b"catalogs")]
    for entry in walk(catalogs):
        name, _, version = entry.head.text.partition(": ")
        yield name.strip("\"'"), version.strip("\"'")


def _python_name(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _requirements(text: str) -> Pairs:
    """A compiled file is a lock file."""
    if not re.search(_COMPILED, text):
        yield from ((_python_name(name), limit.strip()) for name, limit in re.findall(_REQUIREMENT, text))


def _setup_cfg(source: Source) -> Pairs:
    text = _text(source)
    keys = r"(?m)^(?:install_requires|setup_requires|tests_require)\s*=(.*(?:\n(?:[ \t#].*)?)*)"
    extras = "".join(re.findall(r"(?m)^\[options\.extras_require\]((?:\n(?!\[).*)*)", text))
    return _requirements("\n".join([*re.findall(keys, text), re.sub(r"(?m)^[\w.-]+ *=", "", extras)]))


def _go(source: Source) -> Pairs:
    for block, line in re.findall(r"(?m)^require\s*(?:\(((?:\n(?!\s*\)).*)*)|(.*))", _text(source)):
        for module, version in re.findall(r"(?m)^[ \t]*([\w.~/-]+) +(v\S+)(?!.*// *indirect)", block or line):
            yield re.sub(_GO_MAJOR, "", module), version


def _catalog(source: Source) -> Pairs:
    document = tomllib.loads(_text(source))
    for entry in (*_select(document, ["libraries", "*"]), *_select(document, ["plugins", "*"])):
        if isinstance(entry, str):
            name, _, version = entry.rpartition(":")
            yield name, version
        elif isinstance(entry, dict):
            name = entry.get("module") or entry.get("id") or f"{entry.get('group')}:{entry.get('name')}"
            for reference in _select(entry, ["version", "ref"]):
                entry = {"version": next(_select(document, ["versions", str(reference)]), None)}
            for path in ("version", "version.strictly", "version.require"):
                yield from ((str(name), v) for v in _select(entry, path.split(".")) if isinstance(v, str))


def _xml(source: Source) -> Pairs:
    """Maven and NuGet. A parent at a snapshot is the project's own, whose version moves with each release."""
    try:
        root = ElementTree.fromstring(source.text.lstrip())
    except (ElementTree.ParseError, LookupError) as error:
        raise ValueError(error) from error
    groups = (*root.iterfind(".//{*}properties"), *root.iterfind(".//{*}PropertyGroup"))
    variables = {name: value for group in groups for name, value in _fields(group).items()}
    for element in root.iter():
        if (tag := element.tag.rpartition("}")[2]) in _XML_DEPENDENCIES:
            fields = _fields(element)
            name = fields.get("artifactId") or fields.get("Include") or fields.get("Update", "")
            version = fields.get("VersionOverride") or fields.get("Version") or fields.get("version", "")
            if not (tag == "parent" and version.endswith("SNAPSHOT")):
                yield name, variables.get(version.strip("${}()"), version)


def _fields(element: ElementTree.Element) -> dict[str, str]:
    return {child.tag.rpartition("}")[2]: (child.text or "").strip() for child in element} | element.attrib


def _matches(patterns: tuple[str, ...], source: Source) -> Pairs:
    """In a script's code. A version may be a variable that the same file sets."""
    code = b"".join(token.gap + token.text for token in source.tokens).decode(errors="replace")
    variables = dict(re.findall(_VARIABLE, code))
    for pattern in patterns:
        for match in re.finditer(pattern, code):
            version = re.sub(r"""["']""", "", match["version"]).strip()
            name = ":".join(filter(None, (match.groupdict().get("group"), match["name"])))
            yield name, variables.get(version.strip("${}").rpartition(".")[2], version)


_XML_DEPENDENCIES = {
    *("dependency", "plugin", "parent", "PackageReference", "PackageVersion", "GlobalPackageReference")
}
_GRADLE = (
    r"""["'](?P<group>[\w.-]+):(?P<name>[\w.-]+):(?P<version>[^"':@\s]+)""",
    r"""group ?[:=] ?["'](?P<group>[\w.-]+)["'],\s*name ?[:=] ?["'](?P<name>[\w.-]+)["'],"""
    r"""\s*version ?[:=] ?["']?(?P<version>[^"'\s,)]+)""",
    r"""\bid[ (]["'](?P<name>[\w.-]+)["']\)? version[ (]["'](?P<version>[^"'\s]+)""",
)
_RUBY = (
    r"""(?:\bgem|\.add_(?:\w+_)?dependency)[ (]+["'](?P<name>[\w.-]+)["'](?:\.freeze)?,\s*\[?"""
    r"""(?P<version>["'][^"'\n]+["'](?:,\s*["'][^"'\n]+["'])*)""",
)
_NPM = (
    "dependencies devDependencies optionalDependencies"
    " catalog catalogs.* workspaces.catalog workspaces.catalogs.*"
)
_PYPROJECT = (
    "project.dependencies project.optional-dependencies.* dependency-groups.* tool.uv.dev-dependencies"
    " tool.poetry.dependencies tool.poetry.dev-dependencies tool.poetry.group.*.dependencies"
    " tool.pdm.dev-dependencies.*"
)
_CARGO = " ".join(
    f"{place}{kind}dependencies"
    for place in ("", "workspace.", "target.*.")
    for kind in ("", "dev-", "build-")
)

FORMATS: dict[str, Callable[[Source], Pairs]] = {
    "npm": partial(_tables, json.loads, _NPM),
    "pnpm": _pnpm,
    "composer": partial(_tables, json.loads, "require require-dev", ignored="[^/]*$"),
    "pyproject": partial(_tables, tomllib.loads, _PYPROJECT, ignored="python$", fold=True),
    "pipfile": partial(_tables, tomllib.loads, "packages dev-packages", fold=True),
    "cargo": partial(_tables, tomllib.loads, _CARGO),
    "requirements": lambda source: _requirements(_text(source)),
    "setup.cfg": _setup_cfg,
    "go": _go,
    "catalog": _catalog,
    "maven": _xml,
    "nuget": _xml,
    "gradle": partial(_matches, _GRADLE),
    "ruby": partial(_matches, _RUBY),
}
BARE_IS_EXACT = {"maven", "nuget", "gradle", "catalog", "ruby", "composer"}
"""In these `1.2` is 1.2.0. In the others it stands for the newest that begins so."""
