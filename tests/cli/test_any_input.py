"""Any pattern, regular expression, settings or baseline gives a result or a clear error."""

import random
import re

import pytest

import guardlint
from guardlint.patterns.compile import compile_pattern
from guardlint.project.plugins import load_plugins
from harness import lesson

BITS = [
    *"()[]{}<>,;:.=@#\"'`\\|&*!?-%$/\n\t \0é²\ufeff\u2028\U000e0067",
    *("$X", "$_", "...", "$...A", '"..."', "<... ", " ...>", "/*", "${", "<<E\n", "&a ", "*a"),
    *("9" * 5000, "(" * 90, "nan", "[]", "true", "%00", "../", "<<<<<<< a\n", "=======\n"),
]
PATTERNS = {
    "python": "try:\n  ...\nexcept $E:\n  f(a=$X, ...)",
    "typescript": "function $F(...) { return <... $X.a as T ...> }",
    "javascript": "catch { return [`a${$X}`] }",
    "go": "if err != nil { f($...A) }",
    "java": "@Test void $M(...) { ... }",
    "kotlin": "val $X = f(...) { $Y }",
    "bash": 'git push ... --force "$X" | tee $(a)',
    "yaml": "a:\n  - b: $X\n  - ...",
    "json": '{"a": [$X, ...]}',
    "sql": "SELECT COUNT(*) FROM $T WHERE a IN (...)",
}
SETTINGS = """\
builtin = false
enable = ["swallowed-error"]
exclude = ["vendor/"]
limits = { megabytes = 4 }
lessons.swallowed-error = { paths = ["*.py"], options = { reporters = ["a"] } }
metrics = { file-length = 2 }
"""
BASELINE = """\
version 1
metric file-length
a.py swallowed-error abcdef123456:f # except: pass
a.py file-length file =4 @aa
"""


def damaged(text, count):
    chance = random.Random(text)
    for _ in range(count):
        tokens = re.findall(r"(?s)\w+|.", text)
        for _ in range(chance.randint(1, 2)):
            at = chance.randrange(len(tokens))
            tokens[at : at + chance.randrange(2)] = [chance.choice(BITS)]
        yield "".join(tokens)


@pytest.mark.parametrize("name", PATTERNS)
def test_any_pattern_compiles_or_is_refused(name):
    language = load_plugins().languages.named(name)
    deep = ["(" * 2000 + "1" + ")" * 2000, "$(" * 2000 + "a" + ")" * 2000, "- " * 300 + "a"]
    outcomes = set()
    for text in [f"\ufeff{PATTERNS[name]}", *deep, *damaged(PATTERNS[name], 30)]:
        try:
            outcomes.add(bool(compile_pattern(text, language)))
        except guardlint.GuardlintError as error:
            assert "`exclude`" not in error.cause
            outcomes.add(False)
    assert outcomes == {True, False}


@pytest.mark.parametrize("name", ["guardlint.toml", "guardlint-baseline.txt"])
def test_any_settings_or_baseline_give_a_verdict_or_the_line_at_fault(project, name):
    files = {"guardlint.toml": SETTINGS, "guardlint-baseline.txt": BASELINE}
    project.write({**files, "a.py": "a = 1\nb = 2\nc = 3\n"})
    outcomes = set()
    for text in [f"version = {'9' * 5000}", *damaged(files[name], 120)]:
        try:
            project.write({name: text}).check()
            outcomes.add("verdict")
        except guardlint.GuardlintError as error:
            outcomes.add(error.line and error.path)
    assert outcomes == {"verdict", name}


@pytest.mark.parametrize("text", ["((((a{99}){99}){99}){99})b", "(?:[)]{9999}){999}", "(?R)"])
def test_a_regular_expression_that_would_fill_the_memory_is_refused(project, text):
    project.write({"playbook/a.md": lesson({"languages": ["python"], "text": text}), "a.py": ""})
    with pytest.raises(guardlint.GuardlintError, match=r"a\.md:8: .*(repeats too often|recurses)"):
        project.check()
