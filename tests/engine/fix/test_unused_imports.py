"""A fix removes an import that it left unused, and no other."""

from fix_tables import FixRow, fix_table
from harness import findings, lesson


def go(before, after, match="ioutil.ReadAll($R)"):
    def file(imports, body):
        return f"package a\n\nimport {imports}\n\nfunc f() {{\n\t{body}\n}}\n"

    return FixRow(
        "a.go", "go", match, "io.ReadAll($R)", file(*before), file(*after), imports=['import "io"']
    )


def py(before, after, path="a.py"):
    return FixRow(path, "python", "m.old($X)", "abs($X)", before, after)


def js(before, after, path="a.tsx", language="typescript", **keys):
    return FixRow(path, language, "old($X)", "fresh($X)", before, after, **keys)


OLD, NEW = "ioutil.ReadAll(os.Stdin)", "io.ReadAll(os.Stdin)"
ROWS = [
    FixRow(
        "a.go",
        "go",
        "errors.Wrap($E)",
        "errors.Join($E)",
        'package a\nimport "a.org/errors"\nvar b = errors.Wrap(c)\n',
        None,
        imports=['import "errors"'],
    ),
    go(('(\n\told "io/ioutil"\n\t"os"\n)', "old.ReadAll(os.Stdin)"), ('(\n\t"io"\n\t"os"\n)', NEW)),
    go(('(\n\t"io/ioutil"\n\t"os"\n)', f"{OLD}; {OLD}"), ('(\n\t"io"\n\t"os"\n)', f"{NEW}; {NEW}")),
    go(
        ('(\n\t"io/ioutil"\n)', f'{OLD}; g("ioutil") // ioutil'),
        ('(\n\t"io"\n)', f'{NEW}; g("ioutil") // ioutil'),
    ),
    go(('"io/ioutil"', OLD), ('"io"', NEW)),
    go(
        ('(\n\t"io/ioutil"\n)', f"{OLD}; ioutil.X()"),
        ('(\n\t"io"\n\t"io/ioutil"\n)', f"{NEW}; ioutil.X()"),
    ),
    go(
        ('(\n\t"os"\n\n\t"a.org/b"\n)', "b.Read(os.Stdin)"),
        ('(\n\t"io"\n\t"os"\n)', NEW),
        "b.Read($R)",
    ),
    go(
        ('(\n\t"image/png"\n)', "png.Read(os.Stdin)"),
        ('(\n\t_ "image/png"\n\t"io"\n)', NEW),
        "png.Read($R)",
    ),
    py("import m\nimport unused\n\nm.old(1)\nm.old(2)\n", "import unused\n\nabs(1)\nabs(2)\n"),
    py("import a, m as b\r\nb.old(1)\r\n", "import a\r\nabs(1)\r\n"),
    py("from m import (\n    a,\n    old,\n)\nold(a)\n", "from m import (\n    a,\n)\nabs(a)\n"),
    py("from m import old, a\n\nold(a.old)  # old\n", "from m import a\n\nabs(a.old)  # old\n"),
    py("import m\n\n\ndef f(m): m.a\nm.old(1)\n", "def f(m): m.a\nabs(1)\n"),
    py("import m\ndef f(m=m): m.a\nm.old(1)\n", "import m\ndef f(m=m): m.a\nabs(1)\n"),
    py("import m\nclass A:\n    m: m.T\nm.old(1)\n", "import m\nclass A:\n    m: m.T\nabs(1)\n"),
    FixRow(
        "a.py",
        "python",
        "time.sleep($X)",
        "n.sleep($X)",
        "from time import sleep\n\nsleep(1)\n",
        "import n\n\nn.sleep(1)\n",
        imports=["import n"],
    ),
    py("def f():\n    import m\n    m.old(1)\n", "def f():\n    abs(1)\n"),
    py("import m\nm.old(m.a)\n", "import m\nabs(m.a)\n"),
    py("import m\nm.old(1)\n", "import m\nabs(1)\n", "__init__.py"),
    py("import m\n__all__ = ['m']\nm.old(1)\n", "import m\n__all__ = ['m']\nabs(1)\n"),
    py("import m\na: 'm.T' = m.old(1)\n", "import m\na: 'm.T' = abs(1)\n"),
    py("import m  # noqa: F401\nm.old(1)\n", "import m  # noqa: F401\nabs(1)\n"),
    py("import m as m\nm.old(1)\n", "import m as m\nabs(1)\n"),
    py("import m.plugin\nm.old(1)\n", "import m.plugin\nabs(1)\n"),
    py(
        "try:\n    import m\nexcept E: a()\nm.old(1)\n",
        "try:\n    import m\nexcept E: a()\nabs(1)\n",
    ),
    js(
        "import { a, old } from 'm'\nimport 'b'\nold(a)\n",
        "import { a } from 'm'\nimport 'b'\nfresh(a)\n",
    ),
    js("import a, { old } from 'm';\nold(a)\n", "import a from 'm';\nfresh(a)\n"),
    js("import old, { a } from 'm'\nold(a)\n", "import { a } from 'm'\nfresh(a)\n"),
    js(
        "import { old } from 'm'\n\nold(1)\n",
        "import { fresh } from 'n'\n\nfresh(1)\n",
        imports=["import { fresh } from 'n'"],
    ),
    js("import { old } from './setup'\nold(1)\n", "import './setup'\nfresh(1)\n"),
    js(
        "import { old } from 'm'\nold(1)\nexport { old }\n",
        "import { old } from 'm'\nfresh(1)\nexport { old }\n",
    ),
    js(
        "import { old } from 'm'\nold(1)\nlet a: typeof old\n",
        "import { old } from 'm'\nfresh(1)\nlet a: typeof old\n",
    ),
    js(
        "const { a, old } = require('m')\nold(a)\n",
        "const { a } = require('m')\nfresh(a)\n",
        "a.js",
        "javascript",
    ),
    js(
        "const old = require('m');\nold(1)\n",
        "const { fresh } = require('n');\nfresh(1)\n",
        "a.js",
        "javascript",
        imports=["import { fresh } from 'n';"],
    ),
    FixRow(
        "a.tsx",
        "typescript",
        "React.f()",
        "f()",
        "import React from 'react'\nReact.f(); <a />\n",
        "import React from 'react'\nf(); <a />\n",
    ),
    FixRow(
        "A.java",
        "java",
        "B.f()",
        "C.f()",
        "import a.B;\nimport a.C;\n\nclass A { int a = B.f(); }\n",
        "import a.C;\n\nclass A { int a = C.f(); }\n",
    ),
    FixRow(
        "A.java",
        "java",
        "B.f()",
        "f()",
        "import a.B;\n/** {@link B} */\nclass A { int a = B.f(); }\n",
        "import a.B;\n/** {@link B} */\nclass A { int a = f(); }\n",
    ),
    FixRow(
        "A.kt",
        "kotlin",
        "B.f()",
        "f()",
        "package a\n\nimport a.B\n\nval a = B.f()\n",
        "package a\n\nval a = f()\n",
    ),
]


@fix_table(ROWS)
def test_an_import_goes_with_its_last_use_unless_it_does_more(row):
    assert row.fixed == row.expected


def test_one_fix_alone_removes_the_import_only_with_its_last_use():
    def alone(code):
        data = code.encode()
        first, *_ = findings("m.old()", code, "python", fix="new()", imports=["from n import new"])
        for edit in reversed(first.fix.edits):
            data = data[: edit.start] + edit.text.encode() + data[edit.end :]
        return data.decode()

    assert alone("import m\n\nm.old()\n") == "from n import new\n\nnew()\n"
    assert (
        alone("import m\n\nm.old()\nm.old()\n") == "import m\nfrom n import new\n\nnew()\nm.old()\n"
    )


def test_an_import_stays_that_another_fix_comes_to_need(project):
    rules = {"one": ("m.old()", "a()", []), "two": ("b()", "m.new()", ["import m"])}
    for name, (match, fix, imports) in rules.items():
        rule = {"languages": ["python"], "match": match, "fix": fix, "imports": imports}
        project.write({f"playbook/{name}.md": lesson(rule)})
    project.write({"x.py": "import m\nm.old()\nb()\n"}).run("check", "--unsafe-fixes")
    assert project.read("x.py") == "import m\na()\nm.new()\n"
