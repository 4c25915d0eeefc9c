"""The title, story, instruction and examples of an inferred lesson."""

import pytest

from incidents import SETTINGS, from_fix, modules, thrice


def test_the_words_name_the_mistake_and_no_local_variable(project):
    code = "def f(session_row):\n    x = 1\n    y = 2\n    return session_row.{}(x)\n"
    before, after = (modules(code.format(x), code.format(x)) for x in ("has_key", "contains"))
    project.write({**SETTINGS, **before}).commit()
    project.write(after).commit("Stop the crash at login")
    written = project.json("add-lesson", "--from-commit", "HEAD", "--yes")["lesson"]
    words, _, examples = written["text"].partition("## Bad")
    assert written["id"] == "has-key-not-contains"
    assert "From the fix “Stop the crash at login”." in words
    assert ("session_row" in words, "y = 2" in examples) == (False, False)
    assert examples.count("session_row.contains") == 1


def test_the_story_is_the_part_of_a_squashed_message_that_tells_of_the_fix(project):
    message = (
        "[3.7] Use a clock that cannot… (#2)\n\n… go back (#1)\n\n* test: mend a flake\n\n"
        "It slept.\n\n* use a steady clock\n\nTimers fired twice.\n\n**This is a backport of\n#1.**"
    )
    _, text = from_fix(project, modules("time.time()"), modules("time.monotonic()"), message)
    assert "\nFrom the fix “Use a clock that cannot go back”.\n\nTimers fired twice.\n\n##" in text


def test_the_title_of_several_moved_names_names_their_new_home(project):
    code = "import old, new\n{0}.read_all(a)\n{0}.write_all(b)\n"
    before, after = ({f"{n}.py": code.format(x) for n in "ab"} for x in ("old", "new"))
    best, _ = from_fix(project, before, after)
    assert best["title"].endswith("is called instead of `new.read_all` or `new.write_all`")


def test_the_instruction_does_not_give_one_names_remedy_for_another(project):
    code = "import os, errors\nos.is_gone(a)\nos.is_denied(b)\n"
    mended = "import os, errors\nerrors.test(a, errors.GONE)\nerrors.test(b, errors.DENIED)\n"
    _, text = from_fix(
        project, dict.fromkeys(("a.py", "b.py"), code), {"a.py": mended, "b.py": mended}
    )
    assert "`errors.test(x, errors.DENIED)` instead of `os.is_denied(x)`" in text


def test_the_instruction_keeps_the_arguments_that_move_to_the_new_call(project):
    before = modules("out.write_line(shaped(a, b))", "out.write_line(shaped(c))")
    _, text = from_fix(project, before, modules("print_to(out, a, b)", "print_to(out, c)"))
    assert "`print_to($OUT)`" not in text
    assert "print_to" in text.partition("## Fix")[2].partition("## Rule")[0]


def test_the_good_example_of_a_removed_statement_is_what_was_left(project):
    code = "def f():\n    go(VALUE)\n"
    _, text = from_fix(project, *thrice(f"{code}    time.sleep(VALUE)", code, ""))
    assert "## Good\n```python\ngo(a)\n" in text


def test_the_examples_show_the_usual_remedy_once(project):
    before = modules("time.time()", *(f"use({x}, time.time())" for x in "abcd"))
    after = modules("x()", *(f"use({x}, time.time(clock={x}))" for x in "abcd"))
    _, text = from_fix(project, before, after)
    assert text.endswith("## Good\n```python\nuse(a, time.time(clock=a))\n```\n")


def test_the_words_give_all_of_a_short_remedy_and_its_import(project):
    before = {f"{x}.py": "from datetime import datetime\ndatetime.utcnow()\n" for x in "ab"}
    after = dict.fromkeys(before, "from datetime import datetime, UTC\ndatetime.now(UTC)\n")
    best, text = from_fix(project, before, after)
    assert best["title"] == "`datetime.utcnow` is called instead of `datetime.now(UTC)`"
    assert (
        "Write `datetime.now(UTC)` instead. "
        "It needs `from datetime import datetime` and `from datetime import UTC`.\n"
    ) in text


def test_the_instruction_does_not_give_one_patterns_value_for_another(project):
    code = 'package a\nimport ("io"; "gzip")\n' + "var _ = {}\n" * 5
    values = ["io.EOF"] * 3 + ["gzip.ErrHeader"] * 2
    old = code.format(*(f"err == {x}" for x in values))
    new = code.format(*(f"errors.Is(err, {x})" for x in values))
    others = {"c.go": "package a\n" + "var a = err == nil\n" * 30}
    files = ("a.go", "b.go")
    _, text = from_fix(project, dict.fromkeys(files, old) | others, dict.fromkeys(files, new))
    assert "gzip.ErrHeader" in text
    assert ", and `errors.Is(x, gzip.ErrHeader)` instead of `x == gzip.ErrHeader`." in text


def test_the_title_of_a_changed_option_gives_both_values(project):
    before, after = (modules(*[f"requests.get(a, verify={x})"] * 2) for x in (False, True))
    best, _ = from_fix(project, before, after)
    assert best["title"] == "`{0}False)` is called instead of `{0}True)`".format(
        "requests.get(..., verify="
    )


def test_a_call_that_did_nothing_is_named_with_its_one_value(project):
    best, text = from_fix(project, *thrice("x = requests.fill(VALUE)", "x = VALUE", ""))
    assert best["title"] == "`requests.fill(x)` is called instead of `x`"
    assert "Write `x` instead of `requests.fill(x)`." in text
    assert best["confidence"] == "doubtful"


def test_names_that_share_one_remedy_are_all_sent_to_it(project):
    code = "import old, new\nf({}(a))\nf({}(b))\n"
    forms = code.format("old.make_error", "old.wrap_error"), code.format(*["new.make_error"] * 2)
    best, _ = from_fix(project, *(dict.fromkeys(("a.py", "b.py"), each) for each in forms))
    assert best["title"].endswith("is called instead of `new.make_error`")


def test_the_words_do_not_give_a_tests_remedy_for_its_opposite(project):
    code = 'package a\nimport "git"\nfunc f(a H) {{ use({}); use({}) }}\n'
    old, new = ("a == git.Zero", "a != git.Zero"), ("a.IsZero()", "!a.IsZero()")
    before, after = (dict.fromkeys(("a.go", "b.go"), code.format(*x)) for x in (old, new))
    best, text = from_fix(project, before, after, "Use IsZero\n\nIt is safe.\n\nChange-Id: I01")
    assert best["title"].startswith(
        "`git.Zero` is compared with `==` or `!=` instead of `x.IsZero()`"
    )
    assert (
        "It is safe.\n\n## Fix\nWrite `x.IsZero()` instead of `x == git.Zero`, "
        "and `!x.IsZero()` instead of `x != git.Zero`.\n"
    ) in text


def test_an_opposite_test_that_no_edit_had_gets_the_opposite_remedy(project):
    old, new = "f(VALUE == time.NEVER)", "f(time.is_never(VALUE))"
    _, text = from_fix(project, *thrice(old, new, "f(d != time.NEVER)"))
    assert "For `x != time.NEVER`, write the opposite test." in text


def test_a_missing_constant_is_named_by_its_place(project):
    best, _ = from_fix(project, *thrice("add_track(VALUE)", "add_track(VALUE, True)", ""))
    assert best["title"] == "`add_track(x)` is called instead of `add_track(x, True)`"


def test_the_instruction_keeps_the_self_that_the_fix_added(project):
    code = "class A:\n    def f(self):\n        {}(VALUE)\n"
    _, text = from_fix(project, *thrice(code.format("send_mail"), code.format("self.notify"), ""))
    assert "Write `self.notify(...)` instead." in text


def test_a_constant_that_moves_is_carried_over(project):
    old, new = "x = make_bytes(VALUE, 'utf8')", "x = bytes_in('utf8', VALUE)"
    _, text = from_fix(project, *thrice(old, new, "y = make_bytes(d, 'ascii')"))
    assert "utf8" not in text.partition("## Bad")[0]


def test_the_title_of_a_new_comparison_names_its_value(project):
    code = "f({})\ng({})\n"
    old, new = ("typeof a === 'undefined'", "typeof b !== 'undefined'"), ("a == null", "b != null")
    before, after = (dict.fromkeys(("a.js", "b.js"), code.format(*x)) for x in (old, new))
    assert from_fix(project, before, after)[0]["title"].endswith("`x == null` or `x != null`")


def test_a_value_that_only_went_is_named(project):
    best, text = from_fix(project, *thrice("set_mode(VALUE, 'fast')", "set_mode(VALUE)", ""))
    assert best["title"] == "`set_mode` is called with `'fast'`"
    assert "## Fix\nLeave out `'fast'`.\n" in text


@pytest.mark.parametrize(
    ("old", "new", "title"),
    [
        (
            "n, x=VALUE",
            "n, y=VALUE",
            "`abc.plot(..., x=z)` is called instead of `abc.plot(..., y=z)`",
        ),
        ("VALUE, z=True", "VALUE", "`abc.plot` is called with `z`"),
        (
            "n, mode=VALUE",
            "n, VALUE",
            "`abc.plot(x, mode=y)` is called instead of `abc.plot(x, y)`",
        ),
        (
            "VALUE, mode=1",
            "VALUE, 1",
            "`abc.plot(x, mode=y)` is called instead of `abc.plot(x, y)`",
        ),
    ],
)
def test_a_title_tells_holes_from_real_names_and_a_lost_key_from_a_lost_value(
    project, old, new, title
):
    assert (
        from_fix(project, *thrice(f"abc.plot({old})", f"abc.plot({new})", ""))[0]["title"] == title
    )


def test_a_word_of_a_text_is_given_with_what_replaced_it(project):
    before, after = ({f"{x}.ini": f"mode = {y}\n" for x in "ab"} for y in ("legacy", "modern"))
    best, text = from_fix(project, before, after)
    assert best["rule"]["paths"] == ["a.ini", "b.ini"]
    assert "Replace `legacy`, for example with `modern`." in text


def test_a_handler_that_falls_back_is_not_said_to_hide_its_error(project):
    old = "try:\n    import fast as VALUE\nexcept ImportError:\n    import slow as VALUE\nf(1)"
    before, after = thrice(old, "g(1)", "")
    assert "hides" not in from_fix(project, before, after)[0]["title"]


def test_both_sides_of_a_comparison_keep_their_brackets(project):
    best, _ = from_fix(
        project, *thrice("f(repr(VALUE) < repr(n))", "f(abc.is_before(VALUE, n))", "")
    )
    assert best["title"].startswith("`repr(...) < repr(...)` is used instead of")


def test_a_relative_import_is_not_given_as_if_it_suited_every_file(project):
    before = {f"{x}.py": "import time\ntime.time()\n" for x in "ab"}
    _, text = from_fix(project, before, dict.fromkeys(before, "from .clock import now\nnow()\n"))
    assert "It needs an import such as `from .clock import now`.\n" in text


def test_the_story_leaves_out_a_pull_requests_checklist(project):
    message = "Fix it\n\nIt hung.\n\n- [x] Tests\n- [ ] Docs\nError: EPIPE"
    _, text = from_fix(project, modules("time.time()"), modules("time.monotonic()"), message)
    assert "\n\nIt hung.\n\nError: EPIPE\n\n## Fix" in text


@pytest.mark.parametrize(
    ("old", "new", "match"),
    [
        ("x := http.Server{Wait: 0}", "x := http.Server{Wait: limit}", "http.Server{Wait: 0}"),
        ("f([]byte(s))", "f(bytes.Of(s))", "[]byte(...)"),
    ],
    ids=["the type of a literal", "a built-in type"],
)
def test_a_type_is_no_hole(project, old, new, match):
    code = 'package a\nimport ("net/http"; "bytes")\nfunc f(s S) {{ {} }}\n'
    before, after = (dict.fromkeys(("a.go", "b.go"), code.format(x)) for x in (old, new))
    assert from_fix(project, before, after)[0]["rule"]["match"] == match


def test_the_blank_name_is_not_taken_for_a_package_that_is_imported_under_it(project):
    code = 'package a\nimport _ "net/http/pprof"\nfunc f() {{ {} }}\n'
    old, new = (code.format(f"for {x} := range all {{ use(k) }}") for x in ("k, _", "k"))
    _, text = from_fix(project, *(dict.fromkeys(("a.go", "b.go"), x) for x in (old, new)))
    assert "pprof" not in text


def test_the_instruction_spells_a_class_as_its_author_did(project):
    old, new = "datetime.datetime.utcnow()", "datetime.datetime.now(datetime.UTC)"
    before, after = ({f"{x}.py": f"import datetime\n{y}\n" for x in "ab"} for y in (old, new))
    assert f"Write `{new}` instead.\n" in from_fix(project, before, after)[1]


def test_the_good_example_has_the_value_that_the_instruction_gives(project):
    after = modules("abc.user(0)", *(f"use({x}, abc.user(False))" for x in "abc"))
    before = modules("abc.current()", *(f"use({x}, abc.current())" for x in "abc"))
    assert "False" in from_fix(project, before, after)[1].partition("## Good")[2]


def test_names_whose_remedies_differ_by_a_sign_each_get_their_own(project):
    forms = "f(Number.HIGHEST); g(Number.LOWEST)", "f(Infinity); g(-Infinity)"
    _, text = from_fix(project, *(dict.fromkeys(("a.js", "b.js"), x) for x in forms))
    assert "`-Infinity` instead of `Number.LOWEST`" in text


def test_a_changed_argument_is_not_said_to_replace_its_call_nor_is_its_wording_copied(project):
    new = "abc.make_general_error(abc.formatted_error('no such process'), VALUE)"
    best, text = from_fix(project, *thrice("abc.make_general_error(None, VALUE)", new, ""))
    assert best["title"].endswith("is called without `abc.formatted_error`")
    assert "no such process" not in text.partition("## Rule")[0]
