"""Every language states each fact, and the fact works on a small sample.

A new language needs an entry in SAMPLES. None there says that the language has no such thing, and
the language must agree.
"""

import re
import subprocess
import sys
from typing import NamedTuple

import pytest

from guardlint import languages as package
from guardlint.patterns.compile import compile_pattern, is_sound
from guardlint.project.builtins import guardlint_languages
from guardlint.ratchet.metrics.functions import functions
from guardlint.syntax.embedding import fragments_holding
from guardlint.syntax.language import Languages, is_test
from guardlint.syntax.source import Source
from harness import Folder, lesson

LANGUAGES = Languages(guardlint_languages())


class Sample(NamedTuple):
    path: str
    test_path: str
    # Valid code that holds the word `needle`, and `git push` or `SELECT a FROM b` for each guest.
    code: str
    guests: tuple[str, ...] = ()
    # The complexity of each function in `code`. None: the language is not measured.
    complexity: list[int] | None = None
    # A skipped test whose name holds `sum`.
    skipped_test: str | None = None
    any_type: str | None = None
    imported: str | None = None
    # A manifest's name, and content that lists the package `left`.
    manifest: tuple[str, str] | None = None
    # A test whose name holds `sum`, where none can be skipped.
    test: str | None = None
    # The first line above which a comment can stand.
    first_line: int = 1


SCRIPT = Sample(
    "a.js",
    "a.test.js",
    'function needle(a) {\n  for (const b of a) execSync("git push")\n'
    '  return a ? query("SELECT a FROM b") : 0\n}\n',
    ("bash", "sql"),
    [3],
    'it.skip("sum", () => {})',
    imported='import b from "b"',
    manifest=("package.json", '{"dependencies": {"left": "1"}}'),
)
COMPONENT = Sample(
    "a.vue",
    "a.spec.vue",
    '<script lang="ts">needle()</script>\n<p><script>needle()</script></p>\n',
    ("typescript", "javascript"),
    [],
    manifest=SCRIPT.manifest,
)
SAMPLES = {
    "astro": COMPONENT._replace(
        path="a.astro",
        test_path="tests/a.astro",
        code="---\nneedle()\n---\n<script is:inline>needle()</script>\n",
    ),
    "html": COMPONENT._replace(path="a.html", test_path="tests/a.html", complexity=None),
    "just": Sample("justfile", "tests/justfile", "needle:\n  git push\n", ("bash",), []),
    "notebook": Sample(
        "a.ipynb",
        "test_a.ipynb",
        '{"cells": [{"cell_type": "code", "source": [\n"needle()"\n]}]}\n',
        ("python",),
        manifest=("pyproject.toml", '[project]\ndependencies = ["left>=1"]\n'),
        first_line=2,
    ),
    "svelte": COMPONENT._replace(path="a.svelte", test_path="tests/a.svelte"),
    "vue": COMPONENT._replace(
        code='<script lang="ts">needle()</script>\n<template><script>needle()</script></template>\n'
    ),
    "bash": Sample(
        "a.sh", "tests/a.sh", "needle() {\n  case $1 in a) b ;; *) c && d ;; esac\n}\n", (), [3]
    ),
    "csharp": Sample(
        "A.cs",
        "A.Tests/B.cs",
        'class A {\n  int needle(int a) {\n    switch (a) { case 1: Process.Start("git", "push"); break; }\n'
        '    return a > 0 ? query("SELECT a FROM b") : 0;\n  }\n}\n',
        ("bash", "sql"),
        [3],
        '[Fact(Skip = "slow")] public void sum() {}',
        "dynamic a = 1;",
        "using A.B;",
        ("a.csproj", '<PackageReference Include="left" Version="1" />'),
    ),
    "dockerfile": Sample(
        "Dockerfile", "tests/Dockerfile", "FROM needle\nRUN git push\n", ("bash",)
    ),
    "go": Sample(
        "a.go",
        "a_test.go",
        'package a\n\nfunc needle(a int) {\n\tswitch a {\n\tcase 1:\n\t\texec.Command("git", "push")\n'
        '\tdefault:\n\t\tquery("SELECT a FROM b")\n\t}\n}\n',
        ("bash", "sql"),
        [2],
        "func Test_sum(t *testing.T) { t.Skip() }",
        "var a interface{}",
        'import "b"',
        ("go.mod", "module a\nrequire left v1.0.0\n"),
    ),
    "java": Sample(
        "A.java",
        "ATest.java",
        'class A {\n  int needle(int a) {\n    switch (a) { case 1: new ProcessBuilder("git", "push"); }\n'
        '    return a > 0 ? query("SELECT a FROM b") : 0;\n  }\n}\n',
        ("bash", "sql"),
        [3],
        "@Disabled @Test void sum() {}",
        imported="import a.B;",
        manifest=("pom.xml", "<groupId>a</groupId><artifactId>left</artifactId>"),
    ),
    "javascript": SCRIPT,
    "json": Sample(
        "package.json", "tests/a.json", '{"scripts": {"needle": "git push"}}\n', ("bash",)
    ),
    "kotlin": Sample(
        "A.kt",
        "ATest.kt",
        'fun needle(a: Int) {\n  when (a) {\n    1 -> ProcessBuilder("git", "push")\n'
        '    else -> query("SELECT a FROM b")\n  }\n}\n',
        ("bash", "sql"),
        [2],
        "@Ignore @Test fun sum() {}",
        "val a: Any = 1",
        "import a.B",
        ("build.gradle.kts", 'implementation("a:left:1")'),
    ),
    "make": Sample("Makefile", "tests/Makefile", "needle:\n\tgit push\n", ("bash",), []),
    "markdown": Sample("a.md", "tests/a.md", "A needle.\n"),
    "php": Sample(
        "a.php",
        "ATest.php",
        'function needle($a) {\n  foreach ($a as $b) exec("git push");\n'
        '  return $a ? query("SELECT a FROM b") : 0;\n}\n',
        ("bash", "sql"),
        [3],
        "function test_sum() { $this->markTestSkipped(); }",
        "function a(mixed $b) {}",
        "use A\\B;",
        ("composer.json", '{"require": {"left": "1"}}'),
    ),
    "python": Sample(
        "a.py",
        "test_a.py",
        'def needle(a):\n    os.system("git push")\n    return [query("SELECT a FROM b") for b in a if b]\n',
        ("bash", "sql"),
        [3],
        "@pytest.mark.skip\ndef test_sum(): pass",
        "a: Any = 1",
        "import b",
        ("pyproject.toml", '[project]\ndependencies = ["left>=1"]\n'),
    ),
    "ruby": Sample(
        "a.rb",
        "a_spec.rb",
        'def needle(a)\n  system "git push" unless a\n  a ? query("SELECT a FROM b") : 0\nend\n',
        ("bash", "sql"),
        [3],
        'xit "sum" do end',
        imported='require "b"',
        manifest=("Gemfile", 'gem "left"\n'),
    ),
    "rust": Sample(
        "a.rs",
        "tests/a.rs",
        'fn needle(a: u8) {\n    match a {\n        1 => Command::new("git").arg("push"),\n'
        '        _ => query("SELECT a FROM b"),\n    }\n}\n',
        ("bash", "sql"),
        [2],
        "#[test] #[ignore] fn sum() {}",
        imported="use a::B;",
        manifest=("Cargo.toml", '[dependencies]\nleft = "1"\n'),
    ),
    "sql": Sample("a.sql", "tests/a.sql", "SELECT needle FROM b;\n"),
    "terraform": Sample(
        "a.tf",
        "a.tftest.hcl",
        'resource "a" "needle" {\n  provisioner "local-exec" {\n    command = "git push"\n  }\n}\n',
        ("bash",),
        test='run "sum" {}',
    ),
    "toml": Sample("a.toml", "tests/a.toml", "[a]\nneedle = 1\n"),
    "typescript": SCRIPT._replace(path="a.ts", test_path="a.spec.ts", any_type="let a: any"),
    "yaml": Sample(
        "a.yml", "tests/a.yml", "jobs:\n  needle:\n    steps:\n      - run: git push\n", ("bash",)
    ),
}

every_language = pytest.mark.parametrize("name", LANGUAGES.all)


def parts(name):
    language, sample = LANGUAGES.all[name], SAMPLES[name]
    return language, sample, Source(sample.path, sample.code.encode(), language)


def assert_finds(expression, text):
    """Both are absent, or the expression finds something in the text."""
    assert (expression is None) == (text is None)
    assert expression is None or re.search(expression, text.encode())


def test_each_language_has_a_sample():
    assert sorted(SAMPLES) == sorted(LANGUAGES.all)


@every_language
def test_paths_select_the_language_and_its_tests(name):
    language, sample, source = parts(name)
    assert LANGUAGES.of_path(sample.path) is LANGUAGES.of_path(sample.test_path) is language
    assert is_test(sample.test_path, language)
    assert not is_test(sample.path, language)
    assert is_sound(source)


@every_language
def test_tests_and_skips_are_found(name):
    language, sample, _ = parts(name)
    assert language.idioms is None or sample.skipped_test, "a programming language has tests"
    assert_finds(language.tests.skip, sample.skipped_test)
    assert_finds(language.tests.definition, test := sample.skipped_test or sample.test)
    if test:
        found = re.search(language.tests.definition, test.encode())
        assert b"sum" in found.groups()[-1]
        assert re.findall(language.tests.subject, sample.code.encode())


@every_language
def test_branches_are_counted(name):
    language, sample, source = parts(name)
    measures = language.measures
    assert language.idioms is None or sample.complexity, "a programming language has functions"
    assert (measures and [f.complexity for f in functions(source, measures)]) == sample.complexity
    if sample.complexity:
        assert re.search(measures.function_head, source.data)


@every_language
def test_idioms_are_code_of_the_language(name):
    language, sample, source = parts(name)
    idioms = language.idioms
    assert (idioms is None) == (language.names is None) == (sample.imported is None)
    assert_finds(idioms and idioms.any_type, sample.any_type)
    if idioms is None:
        return
    assert idioms.null_tests
    for pattern in idioms.null_tests:
        compile_pattern(pattern.format("$X"), language)
    compile_pattern(idioms.spellings.constant.format(name="a", value="1"), language)
    assert re.match(language.measures.imports, sample.imported.encode())
    [(start, end, text)] = idioms.add_imports([sample.imported], source)
    assert sample.imported in text
    changed = source.data[:start] + text.encode() + source.data[end:]
    assert is_sound(Source(sample.path, changed, language))


@every_language
def test_embedded_code_is_found(name):
    language, sample, source = parts(name)
    held = (each.language.name for each in language.embedded)
    assert tuple(name for name in held if name != language.name) == sample.guests
    assert language.idioms is None or {"bash", "sql"} <= set(sample.guests)
    for guest in sample.guests:
        text = {"bash": b"push", "sql": b"select"}.get(guest, b"needle")
        found = fragments_holding(source, text)
        assert any(each.language.name == guest and each.holds(text) for each in found)


def test_dependencies_come_from_the_manifests_of_each_language(tmp_path):
    """Each other language's manifest lists `left` too, and the language must not read those."""
    manifests = dict(sample.manifest for sample in SAMPLES.values() if sample.manifest)
    rule = {"languages": sorted(SAMPLES), "text": "needle", "when": {"dependency": "left"}}
    files = {"guardlint.toml": "builtin = false\n", "playbook/rule.md": lesson(rule)}
    expected = []
    for name, sample in SAMPLES.items():
        language = LANGUAGES.all[name]
        assert bool(language.manifests) == bool(sample.manifest), name
        assert language.idioms is None or sample.manifest, f"{name} has packages"
        if sample.manifest:
            manifest, content = sample.manifest
            own = {each.name for each in language.manifests}
            files |= {f"{name}/no/{n}": text for n, text in manifests.items() if n not in own}
            files[f"{name}/no/{manifest}"] = content.replace("left", "right")
            files[f"{name}/yes/{manifest}"] = content
            files |= {f"{name}/{folder}/{sample.path}": sample.code for folder in ("no", "yes")}
            expected.append(f"{name}/yes/{sample.path}")
    report = Folder(tmp_path).write(files).check(cache=False)
    assert report.problems == ()
    assert {each.path for each in report.findings} == set(expected)


def test_a_comment_of_each_language_can_suppress(tmp_path):
    rule = {
        "languages": ["any"],
        "exclude": ["/guardlint.toml"],
        "text": r'(?<=\A\s*)(?!\{"cells)\S|(?<=\n")needle',
    }
    files = {"guardlint.toml": "builtin = false\n", "playbook/rule.md": lesson(rule)}
    for name, sample in SAMPLES.items():
        opening, closing = LANGUAGES.all[name].comment_syntax
        comment = f"{opening}guardlint: ignore[rule] it is meant{closing}\n"
        lines = sample.code.splitlines(keepends=True)
        lines.insert(sample.first_line - 1, comment)
        files[f"{name}/plain/{sample.path}"] = sample.code
        files[f"{name}/quiet/{sample.path}"] = "".join(lines)
    report = Folder(tmp_path).write(files).check(cache=False)
    flagged = {each.path for each in report.findings if "/plain/" in each.path}
    assert flagged == {f"{name}/plain/{sample.path}" for name, sample in SAMPLES.items()}
    assert [each.path for each in report.findings if each.path not in flagged] == []


def test_the_keys_of_each_module_are_true():
    assert len([each for each in guardlint_languages() if each.keys]) == len(package.KEYS)
    for load, keys in guardlint_languages():
        if keys:
            assert not any(each.paths for each in load())
            assert set(keys) == {
                key
                for each in load()
                for key in (
                    each.name,
                    *each.aliases,
                    *each.suffixes,
                    *each.filenames,
                    *each.interpreters,
                )
            }


def test_a_path_loads_no_other_programming_language():
    program = (
        "import sys\n"
        "from guardlint.project.builtins import guardlint_languages\n"
        "from guardlint.syntax.language import Languages\n"
        "for path in ('a.go', 'a.png', 'LICENSE'):\n"
        "    Languages(guardlint_languages()).of_path(path)\n"
        "print(*sys.modules)"
    )
    run = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    loaded = set(re.findall(r"guardlint\.languages\.(\w+)", run.stdout))
    assert "go" in loaded
    assert loaded.isdisjoint({"javascript", "python", "jvm", "yaml", "markdown"})
