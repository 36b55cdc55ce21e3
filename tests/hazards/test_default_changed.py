import pytest
from hazarding import edited, hazards_of

CHANGED = [
    ("py", "def f(a, size: int = «5→9»):\n    g(a)\n", "changes the default of `size` in f from `5` to `9`"),
    ("py", "def f(\n    a,\n    safe=«True→False»\n):\n    g(a)\n", "`safe` in f from `True` to `False`"),
    ("py", "def f(a«=5»):\n    g(a)\n", "drops the default of `a` in f, which was `5`"),
    ("py", "«→MOST = 9\n»def f(a=«5→MOST»):\n    g(a)\n", "from `5` to `MOST`"),
    ("py", "def f(mode=Mode.«SAFE→FAST»):\n    g(mode)\n", "from `Mode.SAFE` to `Mode.FAST`"),
    ("py", "p.add_argument('--port', default=«80→81», help='x')\n", "`--port` from `80` to `81`"),
    ("py", "p.add_argument('--port'«, default=80»)\n", "drops the default of `--port`, which was `80`"),
    ("py", "@option('--port', default=«80→81»)\ndef f(port):\n    g()\n", "`--port` in f"),
    ("py", "class A:\n    size: int = Field(default=«1→2»)\n", "`size` from `1` to `2`"),
    ("py", "def f():\n    return os.environ.get('HOST', «'a'→'b'»)\n", "`HOST` in f from `'a'` to `'b'`"),
    ("py", "DEFAULT_SIZE = «5→9»\n", "changes `DEFAULT_SIZE` from `5` to `9`"),
    ("js", "function f({ a, wait = «5→9» }) {\n  g(a)\n}\n", "`wait` in f from `5` to `9`"),
    ("js", "const DEFAULT_HOME =\n  resolve(«'a'→'b'»)\n", "`DEFAULT_HOME` from `resolve('a')`"),
    ("py", "HOST = os.environ.get(\n    'HOST',\n    «'a'→'b'»,\n)\n", "`HOST` from `'a'` to `'b'`"),
    ("js", "const port =\n  process.env.PORT ||\n  «80→81»\n", "`PORT` from `80` to `81`"),
    ("js", "const port = process.env.PORT || «80→81»\n", "`PORT` from `80` to `81`"),
    ("js", "const a = {\n  size: {\n    type: Number,\n    default: «1→2»,\n  },\n}\n", "`size` from `1`"),
    ("ts", "const a = z.object({\n  size: z.number().default(«1→2»),\n})\n", "`size` from `1` to `2`"),
    ("rb", "def f(a, wait: «5→9»)\n  g(a)\nend\n", "`wait` in f from `5` to `9`"),
    ("rb", "class A\n  option :size, default: «1→2»\nend\n", "`size` from `1` to `2`"),
    ("rb", "HOST = ENV['HOST'] || «'a'→'b'»\n", "`HOST` from `'a'` to `'b'`"),
    ("php", "<?php\nfunction f(int $a = «5→9») {\n  g($a);\n}\n", "`$a` in f from `5` to `9`"),
    ("kt", "fun f(a: Int = «5→9») {\n  g(a)\n}\n", "`a` in f from `5` to `9`"),
    ("swift", "func f(with a: Int = «5→9») {\n  g(a)\n}\n", "`a` in f from `5` to `9`"),
    ("cs", "class A {\n  void F(bool a = «true→false») {\n    G(a);\n  }\n}\n", "`a` in F from `true`"),
    ("hpp", "void f(int a = «5→9»);\n", "`f(a)` from `5` to `9`"),
    ("c", "#define DEFAULT_SIZE «5→9»\n", "`DEFAULT_SIZE` from `5` to `9`"),
    ("go", "const defaultWait = «5→9» * time.Second\n", "from `5 * time.Second` to `9 * time.Second`"),
    ("go", 'func f() {\n\tn := flag.Int("jobs", «1→2», "help")\n}\n', "`jobs` in f from `1` to `2`"),
    ("java", "class A {\n  static final int DEFAULT_SIZE = «5→9»;\n}\n", "`DEFAULT_SIZE` from `5` to `9`"),
]
SAME = [
    ("rb", "def f(«options = {}→**options»)\n  g(options)\nend\n"),
    ("rb", "def f\n  A.new(«a: 1,→a:,»\n        b: 2)\nend\n"),
    ("rb", "def f\n  ENV.fetch('A'«, 'b')→) { other }»\nend\n"),
    ("py", "«→MOST = 5\n»def f(a=«5→MOST»):\n    g(a)\n"),
    ("py", "def f(a=«5→limits.MOST»):\n    g(a)\n"),
    ("py", "def f(«a→b»=5):\n    g()\n"),
    ("py", "def f(a=«'x'→\"x\"», b=1):\n    g(«a→b»)\n"),
    ("py", "def f(a«, b=5»):\n    g(a)\n"),
    ("py", "def f(a«→=5»):\n    g(a)\n"),
    ("py", "def f(a=«[]→None»):\n«→    a = a or []\n»    g(a)\n"),
    ("py", "def f(a):\n    g(a, size=«5→9»)\n"),
    ("py", "DEFAULT_HOST = «'a'→(\n    'a'\n)»\n"),
    ("py", "DEFAULT_WAIT = «3600→60 * 60»\n"),
    ("py", "«p.add_argument('--port', default=80)\n»p.add_argument('--host', default='a')\n"),
    ("js", "function f(a) {\n  switch (a) {\n    default:\n      return «1→2»\n  }\n}\n"),
]


@pytest.mark.parametrize(("language", "source", "said"), CHANGED)
def test_a_changed_default_is_a_note_with_its_name_and_values(repo, language, source, said):
    edited(repo, {f"app.{language}": source})
    (hazard,) = hazards_of(repo, "default-changed")
    assert hazard.level == "note"
    assert said in hazard.message


@pytest.mark.parametrize(("language", "source"), SAME)
def test_the_same_value_or_a_new_or_deleted_setting_is_not_told(repo, language, source):
    edited(repo, {f"app.{language}": source})
    assert hazards_of(repo, "default-changed") == []
