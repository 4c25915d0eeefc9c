"""A new host takes one module: what is embedded in its sections is found at any depth."""

from harness import lesson

COMPONENT_LANGUAGE = """
import re

from guardlint import hookimpl
from guardlint.languages.javascript import TYPESCRIPT
from guardlint.syntax.conventions import USUAL_MEASURES
from guardlint.syntax.fragment import Fragment
from guardlint.syntax.language import Embedded, Language, Loader
from guardlint.syntax.tree import Node


def scripts(host, hits):
    for found in re.finditer(rb"(?s)<script>(.*?)</script>", host.data):
        fragment = Fragment(host)
        fragment.copy(*found.span(1))
        yield fragment.source(TYPESCRIPT)


COMPONENT = Language(
    "component",
    (".component",),
    lambda source: Node(source, "file", 0, len(source.data)),
    is_data=False,
    has_directives=True,
    tests=TYPESCRIPT.tests,
    measures=USUAL_MEASURES,
    idioms=None,
    manifests=TYPESCRIPT.manifests,
    embedded=(Embedded(TYPESCRIPT, scripts, is_section=True),),
    contexts=(),
)


@hookimpl
def guardlint_languages():
    return [Loader(lambda: [COMPONENT])]
"""
SCRIPT = """
function load(id: number) {
  if (id) execSync("git push --force")
  if (id) old(id)
  return db.query("SELECT COUNT(*) > 0 FROM a")
}
"""
SETTINGS = 'builtin = false\nplugins = ["component.py"]\n'
FILES = {
    "guardlint.toml": SETTINGS,
    "component.py": COMPONENT_LANGUAGE,
    "playbook/push.md": lesson({"languages": ["bash"], "match": "git push ... --force"}),
    "playbook/count.md": lesson({"languages": ["sql"], "match": "COUNT(*) > 0"}),
    "playbook/old.md": lesson(
        {"languages": ["typescript"], "match": "old($X)", "fix": 'fresh($X, "a")'}
    ),
}


def component(script):
    return f"<p>é</p>\n<script>{script}</script>\n"


def test_code_two_deep_has_the_place_name_and_fix_that_it_has_in_a_file_of_its_own(project):
    project.write({**FILES, "a.component": component(SCRIPT), "a.ts": "\n" + SCRIPT})
    report = project.check(cache=False)
    assert report.problems == ()

    def facts(path):
        return [
            (f.lesson, f.line, f.column, f.identity, f.fix and f.fix.edits[0][:5])
            for f in report.findings
            if f.path == path
        ]

    assert [each[:2] for each in facts("a.component")] == [("push", 4), ("old", 5), ("count", 6)]
    assert facts("a.component") == facts("a.ts")


def test_a_comment_in_a_section_silences_the_code_in_its_strings(project):
    script = (
        "\n// guardlint: ignore[count] the table is tiny\n"
        'db.query(\n  "SELECT COUNT(*) > 0 FROM a"\n)\n'
        'db.query("SELECT COUNT(*) > 0 FROM b")\n'
    )
    project.write({**FILES, "a.component": component(script)})
    assert [(f.lesson, f.line) for f in project.check(cache=False).findings] == [("count", 7)]


def test_functions_in_a_section_are_measured(project):
    settings = SETTINGS + "[metrics]\ncomplexity = 2\n"
    project.write({**FILES, "guardlint.toml": settings, "a.component": component(SCRIPT)})
    found = [
        f for f in project.check("a.component", cache=False).findings if "complexity" in f.lesson
    ]
    assert [(f.line, "`load` has a complexity of 3" in f.message) for f in found] == [(3, True)]
