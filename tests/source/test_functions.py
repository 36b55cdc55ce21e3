import pytest

from jitpredict.source.source import Source


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("A.java", "void f() {\n  try (A a = b()) {\n  }\n}\n", [("f", 0, 4)]),
        ("A.java", "@Values({\n1, 2})\nvoid f(int a) {\n}\n", [("f", 0, 4)]),
        ("A.java", "A<B> a =\n  new A<B>() {\n    void f() {}\n  };\n", [("f", 2, 3)]),
        ("a.cs", "class A(int b) : C\n{\n  void F() {}\n}\n", [("F", 2, 3)]),
        ("a.js", "it('a', () => {\n})\nfunction f() {\n}\n", [("f", 2, 4)]),
        ("a.js", "use(function f() {\n})\nif (a) {\n}\n", []),
        ("a.jsx", "function F({\n  a,\n}, b = {}) {\n  c()\n}\n", [("F", 0, 5)]),
        ("a.ts", "function f(): { a: B } {\n  c()\n}\n", [("f", 0, 3)]),
        ("a.ts", "class A {\n  f(): Promise<{ a: B }> {\n    c()\n  }\n}\n", [("f", 1, 4)]),
        ("a.go", "func f(a interface{}) map[string]interface{} {\n\tb()\n}\n", [("f", 0, 3)]),
        ("a.go", "func f(fn func(A) error) error {\n}\n", [("f", 0, 2)]),
        ("a.ts", "class A {\n  #f(): B {\n  }\n  g() {}\n}\n", [("f", 1, 3), ("g", 3, 4)]),
        ("a.rb", 'def f\n  g(?")\nend\ndef h\n  "a"\nend\n', [("f", 0, 3), ("h", 3, 6)]),
        ("a.js", "a = [\n  f(b),\n  { c },\n]\n", []),
        ("a.ts", "function f(): Pick<A, { b: C }> {\n}\n", [("f", 0, 2)]),
        ("a.jsx", "function F() {\n  return <A b={<C d={e} />} />\n}\n", [("F", 0, 3)]),
        ("a.kt", "fun f() = 1\n\ninit {\n}\nfun `is empty`() {\n}\n", [("is empty", 4, 6)]),
        ("a.rs", "fn f<T>(\n    a: T,\n)\nwhere\n    T: B,\n{\n}\n", [("f", 0, 7)]),
        ("a.rb", "def f\n  a\nrescue B => e\n  c\nensure\n  d\nend\n", [("f", 0, 7)]),
        ("a.rb", "def [](key)\n  a\nend\n", [("[]", 0, 3)]),
        ("a.py", "def f():\n    a\nafter(f)\nproc = 1\n", [("f", 0, 2)]),
    ],
)
def test_functions_and_their_lines(path, text, expected):
    found = Source.of_text(path, text.encode()).functions
    assert [(each.name, each.lines.start, each.lines.stop) for each in found] == expected
