"""A sure lesson's rule, words and fix must not lead to wrong code."""

import pytest

from incidents import SETTINGS, flagged, learn


def from_edits(project, old, new, other="", suffix="py"):
    """Learn from one edit in each of three files. Return the candidate and the lesson's text."""

    def files(code):
        return {f"{x}.{suffix}": code.replace("NAME", f"{x}1") + "\n" for x in "abc"}

    project.write({**SETTINGS, **files(old), f"other.{suffix}": f"{other}\n"}).commit()
    project.write(files(new)).commit("Fix the incident")
    answer = learn(project, "--from-commit", "HEAD")
    return (answer["candidates"] or [None])[0], (answer["lesson"] or {}).get("text")


def test_an_operator_that_changed_beside_a_constant_keeps_the_constant(project):
    best, _ = from_edits(project, "f(NAME != None)", "f(NAME is not None)", "a != 1\nb != None")
    assert best["title"] == "`None` is compared with `!=` instead of `x is not None`"
    assert (best["confidence"], flagged(project)) == ("sure", ["other.py:2"])


def test_an_operator_alone_is_doubtful_where_it_still_stands(project):
    best, _ = from_edits(project, "f(NAME || n)", "f(NAME ?? n)", "if (a || b) c()", "js")
    assert best["confidence"] == "doubtful"


def test_floor_division_is_other_logic(project):
    assert from_edits(project, "f(NAME / n)", "f(NAME // n)") == (None, None)


def test_the_instruction_shows_arguments_that_changed_places(project):
    _, text = from_edits(project, "x = copy_to(NAME, n)", "x = copy_from(n, NAME)")
    assert "match: copy_to($VALUE, $VALUE2)\n" in text
    assert "Write `copy_from($VALUE2, $VALUE)` instead." in text


def test_the_instruction_says_when_it_names_only_a_part_of_the_edit(project):
    code = "import shlex, subprocess\nsubprocess.run({})"
    _, text = from_edits(project, code.format("NAME, shell=True"), code.format("shlex.split(NAME)"))
    assert "It needs `import shlex`. The Good example shows what else must change." in text


def test_an_indented_body_is_not_put_on_one_line(project):
    new = "def NAME(n=None):\n    if n is None:\n        n = []\n    return n"
    _, text = from_edits(project, "def NAME(n=[]):\n    return n", new)
    assert "`def $NAME(..., $VALUE=None, ...): ...` instead. The Good example shows what" in text


def test_the_instruction_keeps_the_spaces_of_a_string(project):
    _, text = from_edits(project, "x = indent(NAME)", 'x = indent(NAME, pad="    ")')
    assert 'Write `indent(..., pad="    ")` instead.' in text


def test_forms_with_different_remedies_name_each(project):
    old = "t.assertEqual(a, True)", "t.assertEqual(b, False)", "t.assertEqual(c, True)"
    new = "t.assertTrue(a)", "t.assertFalse(b)", "t.assertTrue(c)"
    project.write({**SETTINGS, **{f"m{n}.py": x for n, x in enumerate(old)}}).commit()
    project.write({f"m{n}.py": x for n, x in enumerate(new)}).commit()
    text = learn(project, "--from-commit", "HEAD")["lesson"]["text"]
    assert "is called instead of `x.assertTrue(y)` or `x.assertFalse(y)`\n" in text
    assert ", and `x.assertFalse(y)` instead of `x.assertEqual(y, False)`.\n" in text


def test_a_method_with_a_question_mark_is_called(project):
    best, _ = from_edits(project, "File.exists?(NAME)", "File.exist?(NAME)", suffix="rb")
    assert best["title"] == "`File.exists?` is called instead of `File.exist?`"


@pytest.mark.parametrize(
    ("suffix", "old", "new", "alike", "unlike"),
    [
        ("py", 'open(NAME, "w")', 'open(NAME, "w", encoding="utf-8")', '"w"', '"rb"'),
        ("js", "f(new Buffer(NAME))", "f(Buffer.from(NAME))", "NAME", "10"),
    ],
)
@pytest.mark.parametrize("is_alike", [True, False])
def test_a_hit_with_a_literal_that_no_edit_had_leaves_no_fix(
    project, suffix, old, new, alike, unlike, is_alike
):
    best, _ = from_edits(project, old, new, old if is_alike else old.replace(alike, unlike), suffix)
    assert (best["confidence"], "fix" in best["rule"]) == ("sure", is_alike)


def test_a_constant_that_a_hit_does_not_know_leaves_no_fix(project):
    code = "from conf import *\nfetch_page(NAME{})"
    best, _ = from_edits(project, code.format(""), code.format(", wait=WAIT"), "fetch_page(a)")
    assert (best["confidence"], "fix" in best["rule"]) == ("sure", False)


def test_the_instruction_names_no_import_for_a_value_that_it_leaves_open(project):
    code = "import conf\nfetch_page(NAME{})"
    _, text = from_edits(project, code.format(""), code.format(", wait=conf.NAME"))
    assert "`fetch_page(..., wait=…)` instead, with what suits this place for `…`.\n" in text


def test_listed_names_are_not_all_sent_to_the_remedy_of_one(project):
    def files(*calls):
        return {f"m{n}.py": f"import old, new\nf({x}(a))\n" for n, x in enumerate(calls)}

    project.write({**SETTINGS, **files("old.read_it", "old.load_it", "old.drop_it")}).commit()
    project.write(files("new.fetch", "new.fetch", "new.remove")).commit()
    instruction = learn(project, "--from-commit", "HEAD")["lesson"]["text"].split("##")[1]
    assert "`new.fetch(...)` instead of `old.load_it(...)`" in instruction
    assert "`new.remove(...)` instead of `old.drop_it(...)`" in instruction


def test_a_mark_that_the_edit_added_is_not_dropped(project):
    code = "fn f() -> R {{ Ok(parse_it(NAME){}) }}"
    best, text = from_edits(project, code.format(".unwrap()"), code.format("?"), suffix="rs")
    assert "fix" not in best["rule"]
    assert "Write `parse_it(...)?` instead." in text


def test_a_mark_that_was_there_before_keeps_the_fix(project):
    code = "fn f() -> R {{ Ok({}(NAME)?) }}"
    best, _ = from_edits(project, code.format("parse_it"), code.format("read_it"), suffix="rs")
    assert best["rule"]["fix"] == "read_it(...)"


def test_a_second_result_is_asked_only_of_the_call_that_gives_it(project):
    code = "package a\nfunc f() {{ select {{\ncase NAME{} := <-sub.C():\n  use(NAME)\n}} }}"
    best, _ = from_edits(project, code.format(""), code.format(", ok"), "package a", "go")
    assert "<-sub.C():" in best["rule"]["match"]


def test_a_class_that_is_named_as_its_module_is_found_by_either_import(project):
    old, new = (f"from datetime import datetime\nNAME = datetime.{x}()" for x in ("utcnow", "now"))
    best, _ = from_edits(project, old, new, "import datetime\ndatetime.datetime.utcnow()\n")
    assert best["count"] == 1


def test_a_mark_that_took_the_place_of_a_call_is_in_the_instruction(project):
    code = "fn f() -> R {{ let v = fs::read(NAME){}; let w = env::var(NAME){}; Ok(v) }}"
    _, text = from_edits(
        project, code.format(*[".unwrap()"] * 2), code.format("?", "?"), suffix="rs"
    )
    assert "Write `$OBJECT?` instead." in text


def test_a_member_that_is_set_is_not_asked_for_an_optional_chain(project):
    code = "function f(NAME) {{ use(NAME.userProfile{}name) }}"
    other = "a.userProfile.name = 1\nuse(a.userProfile.name)"
    from_edits(project, code.format("."), code.format("?."), other, "js")
    assert flagged(project) == ["other.js:2"]


def test_an_owner_and_an_argument_that_changed_places_are_one_edit(project):
    code = "class A {{ boolean f(String NAME) {{ return {}; }} }}"
    old, new = code.format('NAME.equals("NAME")'), code.format('"NAME".equals(NAME)')
    _, text = from_edits(project, old, new, suffix="java")
    assert "Write `$VALUE.equals($OBJECT)` instead." in text


def test_a_function_of_one_package_is_no_fix_for_another_whatever_else_the_commit_edits(project):
    code = 'package {}\nimport "os"\nfunc f{}() {{ {}(p) }}\n'
    before = {f"a/{x}.go": code.format("a", x, "os.MkdirAll") for x in "abc"}
    before |= {"a/own.go": "package a\nfunc makeAll(p string) {}\n", "NEWS.txt": "One\n"}
    project.write({**SETTINGS, **before, "b/b.go": code.format("b", "", "os.MkdirAll")}).commit()
    after = {f"a/{x}.go": code.format("a", x, "makeAll") for x in "abc"}
    project.write({**after, "NEWS.txt": "One\nTwo\n"}).commit()
    best = learn(project, "--from-commit", "HEAD")["candidates"][0]
    assert (best["count"], "fix" in best["rule"]) == (1, False)
