"""Seeded JavaScript, with and without semicolons, has its functions and statements where a parser says."""

import random

import pytest

from jitpredict.source.source import Source
from jitpredict.source.tree import walk

tree_sitter = pytest.importorskip("tree_sitter")
javascript = pytest.importorskip("tree_sitter_javascript")

SIMPLE = ["a(b)", "let c = d\n  ? e\n  : f", "g\n  .h()\n  .i()", "j = '}' + `${k}{`", "l = /[{(]/", "m++"]
BLOCKS = [
    ("function one({ a, b } = {}) {", "}"),
    ("async function two(\n  a,\n) {", "}"),
    ("if (a.some(b => b)) {", "}"),
    ("for (let a = 0; a < 2; a++) {", "}"),
    ("it('works', () => {", "})"),
    ("class A extends B {\nthree([a], b = {}) {", "}\n}"),
]


def program(chance, depth=0):
    parts = []
    for _ in range(chance.randint(1, 3)):
        if depth < 3 and chance.random() < 0.5:
            opener, closer = chance.choice(BLOCKS)
            parts += [opener, program(chance, depth + 1), closer]
        else:
            parts.append(chance.choice(SIMPLE) + chance.choice(["", ";"]))
    return "\n".join(parts)


def nodes(node):
    yield node
    for child in node.named_children:
        yield from nodes(child)


def test_functions_and_statements():
    parser, chance = tree_sitter.Parser(tree_sitter.Language(javascript.language())), random.Random(0)
    for _ in range(200):
        text = program(chance).encode()
        source, root = Source.of_text("a.js", text), parser.parse(text).root_node
        assert not root.has_error, text
        functions = [
            each for each in nodes(root) if each.type in ("function_declaration", "method_definition")
        ]
        lines = [range(each.start_point[0], each.end_point[0] + 1) for each in functions]
        assert [each.lines for each in source.functions] == lines, text
        blocks = [each for each in nodes(root) if each.type in ("program", "statement_block", "class_body")]
        starts = {each.start_point[0] for block in blocks for each in block.named_children}
        found = {each.lines.start for each in walk(source.statements) if each.tokens.starts_line(each.start)}
        assert found == starts, text
