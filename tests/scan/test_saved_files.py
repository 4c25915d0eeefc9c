"""A file as people save it gets the findings of a clean one, and a fix keeps its form."""

import json

import pytest

from harness import lesson

pytestmark = pytest.mark.real_processes

CALLERS = ["rust", "csharp", "ruby", "php", "javascript", "typescript", "python"]
RULES = [
    {"languages": languages, "match": f"old{rest}", "fix": f"fresh{rest}", "fix-safety": "safe"}
    for languages, rest in [(CALLERS, "($X)"), (["toml", "terraform"], " = $X"), (["bash"], " $X")]
]
CELL = {"cell_type": "code", "source": ["%time a\n", 'f("ZZ"); old(1)']}
FILES = {
    "a.rs": 'fn a() {\n    println!("ZZ {}", old(1));\n}\n',
    "a.cs": 'class A {\n#if B\n  int c = F("ZZ", old(1));\n#endif\n}\n',
    "a.rb": 'f(<<~T)\n  old(0)\nT\nf("ZZ", old(1))\n',
    "a.php": "<p>\nZZ <?= old(1) ?></p>\n",
    "a.toml": '[a]\nb = { c = "ZZ", old = 1 }\n',
    "a.tf": 'a = <<T\nold = 0\nT\nb = { c = "ZZ", old = 1 }\n',
    "a.vue": "<template>\n  <p>ZZ {{ old(1) }}</p>\n</template>\n",
    "a.svelte": "{#if a}\n  <p>ZZ {old(1)}</p>\n{/if}\n",
    "a.astro": '---\nf("ZZ", old(1))\n---\n',
    "a.html": '<p>\n<a title="ZZ" onclick="old(1)"></a>\n',
    "a.ipynb": json.dumps({"cells": [CELL]}, indent=1) + "\n",
    "a.just": "a:\n    echo ZZ; old 1\n",
}
FORMS = {
    "clean": lambda data: data,
    "windows": lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
    "no final newline": lambda data: data[:-1],
    "accents": lambda data: data.replace(b"ZZ", "é😀".encode()),
    "latin-1": lambda data: data.replace(b"ZZ", b"\xe9\xe8"),
}


@pytest.fixture
def guarded(project):
    return project.write({"guardlint.toml": "builtin = false\n", "playbook/r.md": lesson(RULES)})


def saved(texts):
    return {
        f"{form}/{name.upper() if form == 'windows' else name}": save(text.encode())
        for form, save in FORMS.items()
        for name, text in texts.items()
    }


def test_each_form_has_the_same_finding_and_keeps_its_form_through_the_fix(guarded):
    report = guarded.write(saved(FILES)).check()
    places = {
        (f"{form}/{name}", number, line.index("old") + 1)
        for form in FORMS
        for name, text in FILES.items()
        for number, line in enumerate(text.split("\n"), 1)
        if "ZZ" in line
    }
    assert {(each.path.lower(), each.line, each.column) for each in report.findings} == places
    assert guarded.run("check", "--fix").returncode == 0
    fixed = saved({name: "fresh".join(text.rsplit("old", 1)) for name, text in FILES.items()})
    assert {name: (guarded.root / name).read_bytes() for name in fixed} == fixed


def test_only_what_is_nested_past_a_limit_is_refused(guarded):
    def in_macros(depth):
        return f"fn a() {{ {'m!(' * depth}old(1){')' * depth} }}"

    files = {
        "sum.tf": "a = f({ old = 1 })" + " + b" * 900,
        "beside.tf": "a = b" + " + b" * 4000 + "\nold = 1",
        "macros.rs": in_macros(90),
        "deep.rs": in_macros(110),
    }
    report = guarded.write(files).check()
    assert [each.path for each in report.findings] == ["beside.tf", "macros.rs", "sum.tf"]
    [problem] = report.problems
    assert (problem.path, "nested too deeply" in problem.message) == ("deep.rs", True)
