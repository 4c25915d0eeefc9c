"""The language server's diagnostics, hovers and code actions."""

import json
import random
import shutil
from pathlib import Path
from urllib.parse import unquote

import pytest
from lsprotocol import types

from editor import Editor, codes, span
from harness import REPOSITORY, lesson

REGION = ("startLine", "startColumn", "endLine", "endColumn")
NO_OLD = lesson(
    {
        "languages": ["python", "typescript"],
        "match": "old($X)",
        "fix": "new($X)",
        "fix-safety": "safe",
    },
    title="`old` is gone",
    fix="Call `new($X)`.",
    bad="old(1)",
    good="new(1)",
).replace("\n\n## Fix", "\n\nIt took the site down.\n\n## Fix")
NO_RISKY = lesson(
    {"languages": ["python"], "match": "risky($X)", "fix": "careful($X)"}, front="severity: warning"
)


@pytest.fixture(scope="module")
def shared():
    with Editor() as editor:
        yield editor


@pytest.fixture
def editor(shared):
    yield shared
    for path in list(shared.texts):
        shared.close(path)


@pytest.fixture
def root(project):
    files = {"playbook/no-old.md": NO_OLD, "playbook/no-risky.md": NO_RISKY}
    return project.write({"guardlint.toml": "builtin = false\n", **files}).root


def test_unsaved_text_is_checked_on_open_and_on_every_change(editor, root):
    file = root / "a b#é.py"
    file.write_text("pass\n")
    [found] = editor.open(file, "old(7)\n")
    assert (found.code, found.source, found.severity) == ("no-old", "guardlint", 1)
    assert found.message == "`old` is gone\nFix: Call `new(7)`."
    assert found.code_description.href == (root / "playbook/no-old.md").as_uri()
    assert [each.severity for each in editor.change(file, "risky(1)\n")] == [2]
    assert editor.change(file, "safe", at=span(0, 0, 5)) == []


def test_closing_a_document_clears_its_diagnostics(editor, root):
    editor.open(root / "a.py", "old(1)\n")
    count = len(editor.published)
    editor.close(root / "a.py")
    [cleared] = editor.until(lambda: editor.published[count:])
    assert (cleared.uri, list(cleared.diagnostics)) == ((root / "a.py").as_uri(), [])


def test_the_editor_json_and_sarif_give_the_same_findings_on_the_demo(editor, project):
    shutil.copytree(REPOSITORY / "fixtures/demo", project.root, dirs_exist_ok=True)
    keys = ("path", "lesson", "line", "column", "end_line", "end_column")
    done = project.run("check", "--format", "json", "--also", "sarif=../out.sarif")
    in_json = sorted(tuple(map(each.get, keys)) for each in json.loads(done.stdout)["findings"])
    in_sarif = sorted(
        (
            unquote(place["artifactLocation"]["uri"]),
            result["ruleId"],
            *map(place["region"].get, REGION),
        )
        for result in json.loads(project.read("../out.sarif"))["runs"][0]["results"]
        for place in [result["locations"][0]["physicalLocation"]]
    )
    in_editor = []
    for file in filter(Path.is_file, project.root.rglob("*")):
        for each in editor.open(file):
            ends = [editor.texts[file][:at].split("\n") for at in editor.offsets(file, each.range)]
            numbers = (number for rows in ends for number in (len(rows), len(rows[-1]) + 1))
            in_editor.append((file.relative_to(project.root).as_posix(), each.code, *numbers))
    assert len(in_json) >= 10
    assert sorted(in_editor, key=str) == sorted(in_json, key=str)
    assert in_sarif == in_json


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_positions_hold_through_random_edits_of_awkward_text(root, encoding):
    file, chance = root / "a.ts", random.Random(encoding)
    with Editor(encoding=encoding) as editor:
        assert editor.capabilities.position_encoding == encoding
        found = editor.open(file, '\ufeff"😀é"; old("😀");\r\n"\u2028\f"; old("😀");\r\n')
        for count in range(2, 12):
            assert editor.marked(file, found) == ['old("😀")'] * count
            after = chance.choice(found).range.end
            filler = chance.choice(["\r\n", "\n", "\r", ' "😀\u2028é\x85";', "/* \f𝒳 */"])
            found = editor.change(file, f';{filler}old("😀")', at=types.Range(after, after))
        expected = editor.texts[file].replace("old", "new")
        assert editor.act(file, span(0, 0), "Fix all") == expected


def test_a_client_that_pulls_gets_no_push_and_is_told_when_to_pull_again(root):
    with Editor(root, pull=True) as editor:
        assert codes(editor.open(root / "a.py", "old(1)\n")) == ["no-old"]
        assert codes(editor.change(root / "a.py", "old(1)\nrisky(1)\n")) == ["no-old", "no-risky"]
        (root / "playbook/no-old.md").unlink()
        editor.until(lambda: editor.refreshes)
        assert codes(editor.diagnostics(root / "a.py")) == ["no-risky"]
        assert editor.published == []


def test_half_typed_code_is_unparsed_only_once_it_is_saved(editor, root):
    file = root / "a.py"
    assert editor.open(file, "old(1  # guardlint: ignore[no-old] it is wanted\n") == []
    assert editor.change(file, "x = old(1,,\n") == []
    editor.save(file)
    assert codes(editor.diagnostics(file, bool)) == ["unparsed-code"]


def test_lessons_settings_and_the_baseline_take_effect_with_no_file_watching(editor, project, root):
    def shown(expected):
        editor.diagnostics(file, lambda found: [(d.code, d.severity) for d in found] == expected)

    file = project.write({"a.py": "old(1)\nfresh(2)\n"}).root / "a.py"
    assert codes(editor.open(file)) == ["no-old"]
    project.write(
        {"playbook/more/fresh.md": lesson({"languages": ["python"], "match": "fresh(2)"})}
    )
    shown([("no-old", 1), ("fresh", 1)])
    project.write({"guardlint.toml": 'builtin = false\ndisable = ["fresh"]\n'})
    shown([("no-old", 1)])
    assert project.run("baseline").returncode == 0
    shown([("no-old", types.DiagnosticSeverity.Hint)])
    assert sorted(d.severity for d in editor.change(file, "old(1)\nold(3)\n")) == [1, 4]
    assert editor.change(file, "new(1)\n") == []
    editor.save(file)
    shown([("stale-baseline", 1)])
    assert project.run("check", "a.py").returncode == 1


def test_a_broken_lesson_or_setting_is_said_and_the_other_lessons_go_on(editor, project, root):
    project.write({"playbook/new.md": lesson("languages: [python]\nmach: a()")})
    fault, finding = editor.open(root / "a.py", "old(1)\n")
    assert "playbook/new.md:9" in fault.message
    assert fault.related_information[0].location.uri == (root / "playbook/new.md").as_uri()
    assert finding.code == "no-old"
    project.write({"guardlint.toml": "exclude = [\n"})
    editor.diagnostics(root / "a.py", lambda found: "guardlint.toml" in found[0].message)
    project.write({"guardlint.toml": 'playbook = "\\u0000"\n'})
    editor.diagnostics(root / "a.py", lambda found: "TOML" not in found[0].message)
    project.write({"guardlint.toml": "builtin = false\n"})
    editor.diagnostics(root / "a.py", lambda found: "no-old" in codes(found))


def test_a_lesson_file_gets_diagnostics_of_its_own(editor, root):
    def faults(text):
        found = editor.change(file, text)
        return list(zip(editor.marked(file, found), (each.message for each in found), strict=True))

    file = root / "playbook/draft.md"
    sound = lesson("languages: [python]\nmatch: a($X)", bad="a(1)", good="b(1)")
    assert editor.open(file, sound) == []
    [(line, message)] = faults(sound.replace("match:", "mach:"))
    assert line == "mach: a($X)"
    assert "Did you mean `match`?" in message
    assert [line for line, _ in faults(sound.replace("a($X)", "a($X"))] == ["match: a($X"]
    [(line, message)] = faults(sound.replace("b(1)", "a(2)").replace("\n", "\r\n"))
    assert line == "a(2)"
    assert "Good example is flagged" in message
    [fault] = editor.open(root / "playbook/unparsed-code.md", sound)
    assert "guardlint's own ids" in fault.message


def test_hover_shows_the_story_the_instruction_and_a_good_example(editor, root):
    editor.open(root / "a.py", 'x = old("`<img src=x>`")\n')
    page = editor.hover(root / "a.py", 0, 5)
    assert "It took the site down." in page
    assert "**Fix:** Call " in page
    assert "```\nnew(1)\n```" in page
    assert "<img" not in page
    assert editor.hover(root / "a.py", 0, 1) is None


def test_a_fix_is_offered_alone_and_marked_when_it_is_unsafe(editor, root):
    file = root / "a.py"
    editor.open(file, "old(old(1))\nrisky(2)\n")
    risky = editor.actions(file, span(1, 2), ["quickfix"])[0]
    assert ("unsafe" in risky.title, risky.is_preferred) == (True, False)
    assert [each.kind for each in editor.actions(file, span(1, 2), ["source.fixAll"])] == [
        "source.fixAll.guardlint"
    ]
    assert editor.act(file, span(0, 0), "Fix all") == "new(new(1))\nrisky(2)\n"
    assert editor.act(file, span(1, 2), "Fix no-risky") == "new(new(1))\ncareful(2)\n"


def test_a_fix_that_breaks_the_parse_is_not_offered(editor, project, root):
    rule = {"languages": ["python"], "match": "gone()", "fix": "if a: pass", "fix-safety": "safe"}
    project.write({"playbook/gone.md": lesson(rule)})
    editor.open(root / "a.py", "x = gone()\n")
    assert [each.title.split()[0] for each in editor.actions(root / "a.py", span(0, 5))] == [
        "Suppress",
        "Open",
    ]


def test_a_suppression_goes_where_it_is_a_comment_and_silences_once_it_has_a_reason(editor, root):
    cases = {
        "a.py": "\ufeffif a:\r\n<    # @\r\n>    old(1)\r\n",
        "b.py": "<# @\n>x = 1 + \\\n    old(1)\n",
        "c.ts": "<// @\n>const a = `text\n  ${old(1)}`\n",
        "e.ts": "// eslint-disable-next-line\nold(1)<  // @>\n",
        "f.vue": '‹script lang="ts"›\n<// @\n>old(1)\n‹/script›\n',
        "g.svelte": '‹script lang="ts"›‹/script›\n<‹!-- @ --›\n>‹p\n  a={old(1)}\n/›\n',
        "h.ipynb": '{"cells": [{"cell_type": "code", "source": [\n< "# @\\n",\n> "old(1)"\n]}]}',
        "d.tsx": "const a = (‹p›\n<  {/* @ */}\n>  {old(1)}\n‹/p›)\n",
    }
    for name, marked in cases.items():
        before, inserted, after = (
            part.replace("‹", "<").replace("›", ">") for part in marked.replace(">", "<").split("<")
        )
        [found] = editor.open(root / name, before + after)
        comment = inserted.replace(
            "@", "guardlint: ignore[no-old] TODO: say why this is right here"
        )
        assert editor.act(root / name, found.range, "Suppress") == before + comment + after
        assert sorted(codes(editor.diagnostics(root / name))) == ["bad-suppression", "no-old"]
        explained = comment.replace("TODO: say why this is right here", "an old server calls it")
        assert editor.open(root / f"explained-{name}", before + explained + after) == []


def test_no_suppression_is_offered_for_a_metric(editor, project, root):
    project.write({"guardlint.toml": "builtin = false\n[metrics]\nfile-length = 1\n"})
    [found] = editor.open(root / "a.py", "a = 1\nb = 2\n")
    titles = [each.title for each in editor.actions(root / "a.py", found.range)]
    assert titles == ["Open the lesson file-length"]


def test_no_comment_is_offered_for_plain_json(editor, project, root):
    project.write({"playbook/no-x.md": lesson({"languages": ["json"], "text": "xyz"})})
    for text, offered in (('{"a": "xyz"}\n', False), ('{"a": "xyz"} // note\n', True)):
        [found] = editor.open(root / "a.json", text)
        titles = [each.title for each in editor.actions(root / "a.json", found.range)]
        assert ("Suppress no-x here, with a reason" in titles) is offered


def test_the_lesson_opens_from_its_finding_even_if_it_is_built_in(editor, project):
    [found] = editor.open(project.root / "a.ts", "result.rowCount\n")
    editor.act(project.root / "a.ts", found.range, "Open the lesson")
    shown = (REPOSITORY / "playbook/postgres-js-rowcount.md").read_text()
    editor.until(lambda: "rowcount" in "".join(d.uri for d in editor.client.shown_documents))
    assert Path(unquote(editor.client.shown_documents[-1].uri[7:])).read_text() == shown


def test_a_lesson_started_from_a_selection_flags_it_and_overwrites_nothing(editor, project, root):
    file = project.write({"a.py": "def f():\n    drop(all,\n         now)\n"}).root / "a.py"
    editor.open(file)
    editor.act(file, span(1, 4, 13, end_line=2), "Start a lesson")
    editor.act(file, span(1, 4, 13, end_line=2), "Start a lesson")
    editor.act(file, span(1, 4, 12), "Start a lesson")
    found = editor.diagnostics(file, lambda found: len(found) == 3)
    assert sorted(codes(found)) == ["no-drop-all", "no-drop-all-now", "no-drop-all-now-2"]
    assert editor.client.shown_documents[-1].uri == (root / "playbook/no-drop-all.md").as_uri()
    assert project.run("check").returncode == 0
