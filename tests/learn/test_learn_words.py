"""The title, story, instruction and examples of an inferred lesson."""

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
    assert "## Fix\nUse `errors.test`, as the Good example does.\n" in text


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
    assert "Write `datetime.now(UTC)` instead. It needs `from datetime import UTC`.\n" in text


def test_the_instruction_does_not_give_one_patterns_value_for_another(project):
    code = 'package a\nimport ("io"; "gzip")\n' + "var _ = {}\n" * 5
    values = ["io.EOF"] * 3 + ["gzip.ErrHeader"] * 2
    old = code.format(*(f"err == {x}" for x in values))
    new = code.format(*(f"errors.Is(err, {x})" for x in values))
    others = {"c.go": "package a\n" + "var a = err == nil\n" * 30}
    files = ("a.go", "b.go")
    _, text = from_fix(project, dict.fromkeys(files, old) | others, dict.fromkeys(files, new))
    assert "gzip.ErrHeader" in text
    assert "Write `errors.Is($LEFT, io.EOF)` instead of `$LEFT == io.EOF`, and mend the" in text


def test_the_title_of_a_changed_option_gives_both_values(project):
    before, after = (modules(*[f"requests.get(a, verify={x})"] * 2) for x in (False, True))
    best, _ = from_fix(project, before, after)
    assert best["title"] == "`requests.get` is called with `verify=False` instead of `verify=True`"


def test_a_call_that_did_nothing_is_named_with_its_one_value(project):
    best, text = from_fix(project, *thrice("x = requests.fill(VALUE)", "x = VALUE", ""))
    assert best["title"] == "`requests.fill` is called with only one value"
    assert "Leave out `requests.fill`, and keep the value." in text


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
    assert best["title"] == "`git.Zero` is compared with `==` or `!=` instead of `.IsZero`"
    assert (
        "It is safe.\n\n## Fix\nWrite `$LEFT.IsZero()` instead of `$LEFT == git.Zero`, "
        "and the opposite test instead of `$LEFT != git.Zero`.\n"
    ) in text


def test_a_missing_constant_is_named_by_its_place(project):
    best, _ = from_fix(project, *thrice("add_track(VALUE)", "add_track(VALUE, True)", ""))
    assert best["title"] == "`add_track` is called with only 1 argument"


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
    assert from_fix(project, before, after)[0]["title"].endswith("instead of `… == null`")


def test_the_title_does_not_send_a_call_to_its_own_name(project):
    best, _ = from_fix(project, *thrice("set_mode(VALUE, 'fast')", "set_mode(VALUE)", ""))
    assert best["title"] == "`set_mode(…, 'fast')` is called instead of `set_mode(…)`"
