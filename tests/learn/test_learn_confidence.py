"""What a whole commit says: how sure a lesson is, and whether it has a fix."""

import pytest

from incidents import SETTINGS, flagged, from_fix, learn, modules, thrice


def test_edits_that_differ_in_a_name_list_it_and_give_a_sure_error_with_a_fix(project):
    calls = ["requests.get(a{})", "requests.post(b, json=c{})", "requests.get(d{})"]
    before = modules(*(each.format("") for each in calls), "requests.get(e)\nrequests.Session()")
    best, text = from_fix(project, before, modules(*(x.format(", timeout=5") for x in calls)))
    assert (best["confidence"], best["explained"]) == ("sure", 3)
    assert best["rule"]["where"] == {"$NAME": {"one-of": ["get", "post"]}}
    assert "# `requests.get` or `requests.post` is called without `timeout`\n" in text
    assert [each.severity for each in project.check().findings] == ["error"]
    project.run("check", "--fix", "--unsafe-fixes")
    assert "requests.get(e, timeout=5)\nrequests.Session()" in project.read("m3.py")


def test_what_the_author_left_alone_makes_a_warning_with_no_fix(project):
    code = "time.{}()\n" + "f(time.time())\n" * 4
    best, text = from_fix(project, modules(code.format("time")), modules(code.format("monotonic")))
    assert (best["confidence"], "fix" in best["rule"]) == ("doubtful", False)
    assert "left it alone" in best["evidence"]
    assert "severity: warning" in text
    assert "possible hits" in project.run("add-lesson", "--from-commit", "HEAD", "--dry-run").stdout


def test_edits_that_choose_different_values_give_no_fix(project):
    before = modules("requests.get(a)", "requests.get(b)")
    after = modules("requests.get(a, timeout=5)", "requests.get(b, timeout=60)")
    best, text = from_fix(project, before, after)
    assert (best["confidence"], "fix" in best["rule"]) == ("sure", False)
    assert "`requests.get(..., timeout=…)`" in text


def test_a_fix_never_drops_what_the_rule_leaves_open(project):
    code = "def f(request):\n    return redirect({})\n"
    before = modules(*[code.format("request.headers.get('Referer')")] * 2)
    best, _ = from_fix(project, before, modules(*[code.format("'/'")] * 2))
    assert "fix" not in best["rule"]


def test_a_rule_is_narrowed_by_the_name_that_the_edits_share(project):
    code = "function f(user, page) {{ use({0}(user.id)); use(parseInt(page.size)) }}\n"
    before = {f"{name}.js": code.format("parseInt") for name in "abcd"}
    from_fix(project, before, {f"{name}.js": code.format("String") for name in "abc"})
    assert flagged(project) == ["d.js:1"]


def test_the_function_that_replaces_a_call_may_still_make_it(project):
    own = "import os\ndef make_folder(path):\n    os.makedirs(path)\n"
    before = {f"{name}.py": f"import os\nos.makedirs({name})\n" for name in "abc"}
    after = {f"{x}.py": f"from disk import make_folder\nmake_folder({x})\n" for x in "ab"}
    from_fix(project, {**before, "disk.py": own}, after)
    assert flagged(project) == ["c.py:2"]


def test_edits_that_only_follow_a_rename_are_doubtful(project):
    def files(name):
        uses = {f"{x}.py": f"from db import {name}\n{name}({x})\n" for x in "abc"}
        return {**uses, "db.py": f"def {name}(key):\n    return key\n"}

    best, _ = from_fix(project, files("load_user"), files("fetch_user"))
    assert (best["confidence"], "definition" in best["evidence"]) == ("doubtful", True)


def test_an_assignment_that_became_a_with_is_covered(project):
    old = "def f(p):\n    file = open(p)\n    data = parse(file)\n"
    new = "def f(p):\n    with open(p) as f:\n        data = parse(f)\n"
    from_fix(project, {"a.py": old, "b.py": old, "c.py": new}, {"a.py": new})
    assert flagged(project) == ["b.py:2"]


def test_an_added_call_beside_one_like_it_is_covered(project):
    old = "def f(query, order):\n    query.sort_by(order)\n"
    new = f"{old}    query.sort_by('id')\n"
    from_fix(project, {"a.py": old, "b.py": old, "c.py": new}, {"a.py": new})
    assert flagged(project) == ["b.py:2"]


def test_one_edit_widens_to_the_calls_of_its_family_as_a_warning(project):
    before = modules("requests.post(a)", "requests.get(b)\nrequests.Session()")
    best, _ = from_fix(project, before, modules("requests.post(a, timeout=5)"))
    assert (best["confidence"], flagged(project)) == ("doubtful", ["m1.py:2"])


def test_an_option_is_the_mistake_whichever_function_is_given_it(project):
    calls = ("sleep(1, loop=x)", "wait(a, loop=y)", "gather(b, loop=z)", "wait(c)")
    before = {f"m{n}.py": f"import asyncio\nasyncio.{x}\n" for n, x in enumerate(calls)}
    best, _ = from_fix(project, before, {"m0.py": "import asyncio\nasyncio.sleep(1)\n"})
    assert (best["confidence"], flagged(project)) == ("doubtful", ["m1.py:2", "m2.py:2"])


def test_a_rule_from_one_edit_is_credited_with_the_others_that_it_explains(project):
    code = "expect(a).to.be.{0}\nif (b) {{ expect(b).to.be.{0} }}\n"
    before = {"a.js": code.format("defined"), "b.js": "run(() => expect(c).to.be.defined)\n"}
    after = {"a.js": code.format("ok"), "b.js": "check(c)\n"}
    best, _ = from_fix(project, before, after)
    assert (best["explained"], best["missed"]) == (3, [])


def test_a_name_that_the_edits_import_from_two_places_gives_no_fix(project):
    before = {f"{x}.py": "import six\nsix.BytesIO(a)\n" for x in "abcd"}
    homes = zip("abc", ("io", "io", "cStringIO"), strict=True)
    after = {f"{x}.py": f"from {home} import BytesIO\nBytesIO(a)\n" for x, home in homes}
    best, _ = from_fix(project, before, after)
    assert best["title"] == "`six.BytesIO` is called instead of `BytesIO`"
    assert "fix" not in best["rule"]


def test_a_constructor_that_lost_a_default_makes_its_callers_edits_doubtful(project):
    def files(default, given):
        uses = {f"{x}.py": f"from io2 import Reader\nReader({x}{given})\n" for x in "abcd"}
        return {**uses, "io2.py": f"class Reader:\n    def __init__(s, a, zip{default}): pass\n"}

    best, _ = from_fix(project, files("=True", ""), files("", ", zip=True"))
    assert (best["confidence"], "definition of `Reader`" in best["evidence"]) == ("doubtful", True)


def test_a_field_with_another_type_makes_its_users_edits_doubtful(project):
    def files(kind, use):
        uses = {f"{x}.go": f"package a\nfunc {x}(c C) {{ f(c.DataFolder{use}) }}\n" for x in "abc"}
        return {**uses, "t.go": f"package a\ntype C struct {{ DataFolder {kind} }}\n"}

    best, _ = from_fix(project, files("string", ""), files("Dir", ".String()"))
    assert (best["confidence"], "definition" in best["evidence"]) == ("doubtful", True)


def test_another_operator_is_doubtful_while_hits_stand_that_the_author_did_not_change(project):
    before = {f"{x}.js": f"f({x} == 1)\n" for x in "abcdwxyz"} | {"e.js": "f(e == null)\n"}
    best, _ = from_fix(project, before, {f"{x}.js": f"f({x} === 1)\n" for x in "abcdwxyz"})
    assert (best["confidence"], best["count"], "fix" in best["rule"]) == ("doubtful", 1, False)


def test_a_fix_is_not_written_where_a_package_would_import_itself(project):
    code = 'package {}\nimport "{}"\nfunc f() {{ {}.MkdirAll(p) }}\n'
    before = {f"{x}/a.go": code.format(x, "os", "os") for x in ("a", "b", "c", "disk")}
    after = {f"{x}/a.go": code.format(x, "app/disk", "disk") for x in "abc"}
    best, _ = from_fix(project, before, after)
    assert (best["count"], "fix" in best["rule"]) == (1, False)


def test_inline_tests_are_tests(project):
    code = "fn f() {{ v.{}(); }}\n#[cfg(test)]\nmod tests {{\n" + "fn t() {{ v.unwrap(); }}\n" * 9
    before = {f"{x}.rs": code.format("unwrap") + "}\n" for x in "abc"}
    best, _ = from_fix(project, before, {f"{x}.rs": code.format("or_log") + "}\n" for x in "ab"})
    assert (best["rule"]["files"], flagged(project)) == ("source", ["c.rs:1"])


@pytest.mark.parametrize(("other", "has_fix"), [("c", True), ("c, Loader=L", False), ("10", False)])
def test_another_function_is_a_fix_only_for_hits_that_are_called_as_the_edits_were(
    project, other, has_fix
):
    before = {f"{n}.py": f"import yaml\nyaml.load({x})\n" for n, x in enumerate(("a", "b", other))}
    after = {name: before[name].replace("load", "safe_load") for name in ("0.py", "1.py")}
    best, _ = from_fix(project, before, after)
    assert (best["count"], "fix" in best["rule"]) == (1, has_fix)


def test_code_that_was_mended_in_two_ways_is_doubtful(project):
    after = modules("time.monotonic()", "time.monotonic()", *["exact(time.time())"] * 2)
    best, _ = from_fix(project, modules(*["time.time()"] * 4), after)
    assert best["confidence"] == "doubtful"


@pytest.mark.parametrize(
    ("old", "new", "other"),
    [
        ("time.sleep(VALUE)", "clock.sleep(VALUE)", "time.sleep(d)"),
        ("last_of(VALUE)", "VALUE[len(VALUE) - 1]", "last_of(d.pop())"),
        ("requests.get(VALUE)", "requests.get(VALUE, timeout=5)", "requests.get(d, **options)"),
        (
            "@abc.abstractproperty\ndef VALUE(self): pass",
            "@property\n@abc.abstractmethod\ndef VALUE(self): pass",
            "@abc.abstractproperty\ndef d(self): pass",
        ),
    ],
    ids=["undefined name", "runs twice", "keyword twice", "half the edit"],
)
def test_a_fix_that_would_break_a_hit_is_left_out(project, old, new, other):
    best, _ = from_fix(project, *thrice(old, new, other))
    assert (best["count"], "fix" in best["rule"]) == (1, False)


@pytest.mark.parametrize(("imports", "has_fix"), [("", False), ("import httpx\n", True)])
def test_a_fix_from_examples_needs_its_names_at_each_hit(project, imports, has_fix):
    project.write({**SETTINGS, **modules(f"{imports}requests.get(a)")})
    answer = learn(project, "--bad", "requests.get(u)", "--good", "httpx.get(u)")
    assert ("fix" in answer["candidates"][0]["rule"]) == has_fix


def test_a_fix_is_not_written_where_its_import_would_close_a_cycle(project):
    code = 'package {}\nimport "{}"\nfunc f() {{ {}.MkdirAll(p) }}\n'
    before = {f"{x}/f.go": code.format(x, "os", "os") for x in ("a", "b", "c", "logs")}
    before["disk/f.go"] = 'package disk\nimport (\n\t"app/logs"\n)\n'
    after = {f"{x}/f.go": code.format(x, "app/disk", "disk") for x in "abc"}
    best, _ = from_fix(project, before, after)
    assert (best["confidence"], best["count"], "fix" in best["rule"]) == ("sure", 1, False)


def test_a_fix_that_each_function_had_to_follow_up_is_doubtful(project):
    old = "def f():\n    x = requests.get(VALUE)\n    return x.text"
    new = "def f():\n    x = requests.text_at(VALUE)\n    return x"
    best, _ = from_fix(project, *thrice(old, new, "requests.get(d).text"))
    assert best["evidence"].endswith("the fix took more than the instruction can say.")


@pytest.mark.parametrize(("files", "confidence"), [(2, "doubtful"), (4, "sure")])
def test_a_common_method_of_any_object_takes_more_edits_to_be_sure(project, files, confidence):
    before, after = (
        modules(*[f"def f(rows):\n    rows.{x}(1)"] * files) for x in ("find", "index")
    )
    best, _ = from_fix(project, before, after)
    assert (best["rule"]["match"], best["confidence"]) == ("$ROWS.find(...)", confidence)


def test_an_option_that_went_is_flagged_whatever_it_is_set_to(project):
    code = "def f(app):\n    abc.make_lock({})"
    from_fix(project, *thrice(code.format("loop=app.loop"), code.format(""), code.format("loop=x")))
    assert flagged(project) == ["m3.py:3"]


def test_a_rule_that_lists_the_edited_variables_is_not_sure(project):
    code = "const {0} = name()\nuse({0}.{1}(1))\n"
    before, after = ({f"{x}.js": code.format(x, y) for x in "abc"} for y in ("substr", "slice"))
    best, _ = from_fix(project, before, after)
    assert best["confidence"] == "doubtful"
    assert best["title"].endswith("is called instead of `a.slice`, `b.slice` or `c.slice`")


def test_a_fix_that_does_not_parse_teaches_nothing(project):
    before, after = thrice("requests.get(VALUE)", "requests.get(VALUE, timeout=5", "")
    project.write({**SETTINGS, **before}).commit()
    done = project.write(after).run("add-lesson", "--yes")
    assert done.returncode == 1
    assert "m0.py was set aside: it does not parse after the fix." in done.stderr


@pytest.mark.parametrize(
    ("message", "confidence"), [("Fix the page size", "doubtful"), ("Avoid null", "sure")]
)
def test_a_common_word_takes_fewer_edits_if_the_message_names_it(project, message, confidence):
    before, after = (
        {f"{x}.js": f"f({x} || {y})\n" * 2 for x in "ab"} for y in ("null", "undefined")
    )
    best, _ = from_fix(project, before, after, message)
    assert best["confidence"] == confidence
    assert best["title"] == "`x || null` is used instead of `x || undefined`"


@pytest.mark.parametrize(("files", "confidence"), [(2, "doubtful"), (3, "sure")])
def test_a_narrowed_rule_takes_more_edits_to_be_sure(project, files, confidence):
    code = "requests.{}(a, on_refusal=None)\n" + "requests.get(b)\n" * 9
    before, after = (modules(*[code.format(x)] * files) for x in ("get", "fetch"))
    best, _ = from_fix(project, before, after)
    assert ("on_refusal" in best["rule"]["match"], best["confidence"]) == (True, confidence)


def test_a_function_of_the_same_name_in_the_new_module_may_still_make_the_call(project):
    code = 'package {}\nimport "{}"\nfunc Listen() {{ {}.Listen(a) }}\n'
    before = {f"{x}/a.go": code.format(x, "net", "net") for x in ("a", "b", "c", "shared")}
    from_fix(project, before, {f"{x}/a.go": code.format(x, "app/shared", "shared") for x in "abc"})
    assert flagged(project) == []


def test_tests_that_several_edits_passed_by_are_left_out(project):
    tests = {f"tests/test_{n}.py": "import time\ntime.time()\n" for n in range(4)}
    best, _ = from_fix(project, modules(*["time.time()"] * 4) | tests, modules(*["time.now()"] * 4))
    assert (best["rule"]["files"], best["confidence"], best["count"]) == ("source", "sure", 0)


@pytest.mark.parametrize(
    ("edits", "left", "confidence"),
    [(4, 2, "sure"), (4, 3, "doubtful"), (16, 4, "sure"), (2, 1, "sure"), (2, 2, "doubtful")],
)
def test_what_several_edits_left_standing_counts_against_a_rule(project, edits, left, confidence):
    before, after = ["requests.get(a)"] * (edits + left), ["requests.get(a, timeout=5)"] * edits
    assert from_fix(project, modules(*before), modules(*after))[0]["confidence"] == confidence


@pytest.mark.parametrize(
    ("old", "new", "other"),
    [
        ("f(random.randint(100, n))", "f(random.uniform(100, n))", "random.randint(m, n)\n" * 9),
        ("if (e.isFake) { go() }", "if (e.isFake || !e.isOn) { go() }", "f(e.isFake)\n" * 9),
        ("f(e.which !== 1 && e.button !== 1)", "f(e.button !== 0)", "f(e.which)\n" * 9),
    ],
    ids=["amounts", "a statement", "a condition"],
)
def test_a_few_edits_do_not_make_the_details_of_their_places_sure(project, old, new, other):
    before, after = ({f"{x}.js": f"{code}\n" for x in "ab"} for code in (old, new))
    assert from_fix(project, before | {"d.js": other}, after)[0]["confidence"] == "doubtful"


def test_arguments_that_pass_to_the_new_call_stay_open_and_are_never_made_constant(project):
    old, new = "x = RuntimeError(fill(VALUE, 'utf8'))", "x = fill_error(VALUE, 'utf8')"
    best, text = from_fix(project, *thrice(old, new, "y = RuntimeError(fill(d, 'ascii', 3))"))
    assert (best["count"], "utf8" in text.partition("## Bad")[0]) == (1, False)


def test_a_value_that_the_fix_dropped_stays_in_the_rule(project):
    old, new = "x = abc.swap(VALUE, -1)", "x = abc.swap_all(VALUE)"
    before, after = ([code.replace("VALUE", x) for x in "ab"] for code in (old, new))
    from_fix(project, modules(*before, "abc.swap(c, 1)", "abc.swap(d, 1)"), modules(*after))
    assert flagged(project) == []


@pytest.mark.parametrize(
    "new",
    [
        "def f(ctx):\n    ctx.run(VALUE)",
        "def own(x): pass\ndef f(ctx):\n    own(VALUE)",
        "try:\n    from new import go\nexcept E:\n    from old import go\ndef f(ctx):\n    go(VALUE)",
        "def f(ctx):\n    time.sleep(VALUE, 100)",
    ],
    ids=["a local variable", "a function of its file", "one of two imports", "an amount"],
)
def test_a_remedy_that_other_places_cannot_copy_is_doubtful(project, new):
    best, _ = from_fix(project, *thrice("def f(ctx):\n    time.sleep(VALUE)", new, ""))
    assert best["evidence"].endswith("the edits show no one thing to do instead.")


def test_an_option_may_be_given_a_value_of_its_own_place(project):
    code = "def f(self):\n    requests.get(VALUE{})"
    best, _ = from_fix(project, *thrice(code.format(""), code.format(", timeout=self.wait"), ""))
    assert (best["confidence"], "fix" in best["rule"]) == ("sure", False)


def test_two_kinds_of_edit_to_one_file_are_doubtful(project):
    code = "def f():\n    time.{0}()\n    time.{0}()\ndef g():\n    abc.{1}()"
    best, _ = from_fix(
        project, modules(code.format("clock", "a")), modules(code.format("now", "b"))
    )
    assert "so few edits" in best["evidence"]


def test_a_dependency_that_was_added_is_no_sure_lesson(project):
    code = '{{"dependencies": {{"a": "1"{}}}}}'
    best, _ = from_fix(project, *({"package.json": code.format(x)} for x in ("", ', "b": "2"')))
    assert best["confidence"] == "doubtful"


def test_the_instruction_gives_the_keyword_that_most_edits_chose(project):
    before = {f"{x}.js": f"var {x} = f()\n" for x in "abcd"}
    after = {f"{x}.js": f"{'let' if x == 'a' else 'const'} {x} = f()\n" for x in "abcd"}
    assert "instead of `const x = y`" in from_fix(project, before, after, "No var")[0]["title"]


@pytest.mark.parametrize("helper", ["SafeOpen", "safe_open"])
def test_each_function_that_replaces_a_call_is_spared_whatever_its_letter_case(project, helper):
    code = 'package a\nimport "os"\nfunc {}() {{ {}(p) }}\n'
    calls = {"a": ("os.Open", helper), "b": ("os.Open", helper), "c": ("os.Create", "SafeCreate")}
    before, after = ({f"{x}.go": code.format(x, y[n]) for x, y in calls.items()} for n in (0, 1))
    own = {
        "open.go": code.format(helper, "os.Open"),
        "new.go": code.format("SafeCreate", "os.Create"),
    }
    best, _ = from_fix(project, before | own, after)
    assert (best["explained"], best["count"]) == (3, 0)


def test_an_import_by_require_and_a_manifest_are_no_edits_that_a_rule_misses(project):
    code = 'const {0} = require("{0}")\n{0}.{1}(a)\n{0}.{1}(b)\n'
    before = {f"{x}.js": code.format("mkdirp", "sync") for x in "ab"}
    after = {f"{x}.js": code.format("fs", "mkdirSync") for x in "ab"}
    before["package.json"] = '{"dependencies": {"a": "1", "mkdirp": "1"}}'
    after["package.json"] = '{"dependencies": {"a": "1"}}'
    best, _ = from_fix(project, before, after)
    assert (best["confidence"], best["missed"]) == ("sure", [])


def test_a_name_that_narrows_a_rule_does_not_match_across_words(project):
    code = "function f(o) {{ use({0}(o.tid)); use(parseInt(o.size)) }}\n"
    before = {f"{x}.js": code.format("parseInt") for x in "abc"}
    before["d.js"] = "parseInt(nextId)\nparseInt(fromTid)\nparseInt(postid)\n"
    from_fix(project, before, {f"{x}.js": code.format("String") for x in "abc"})
    assert flagged(project) == ["d.js:2"]


def test_edits_to_several_names_of_one_module_make_one_rule(project):
    before, after = ("f(abc.S)\ng(abc.M)", "f(abc.DOTALL)\ng(abc.MULTILINE)")
    best, _ = from_fix(project, modules(before, before), modules(after, after))
    assert (best["explained"], best["rule"]["where"]) == (4, {"$NAME": {"one-of": ["S", "M"]}})


@pytest.mark.parametrize(
    "new",
    [
        "args = split_it(VALUE)\nif len(args) == 0:\n    raise Empty\nuse(args)",
        "_ = split_it(VALUE)",
    ],
    ids=["a condition", "a result that is only thrown away"],
)
def test_a_remedy_that_one_call_does_not_tell_is_doubtful(project, new):
    old = "args = split_it(VALUE)\nuse(args)" if "if" in new else "split_it(VALUE)"
    best, _ = from_fix(project, *thrice(old, new, ""))
    assert best["evidence"].endswith("the edits show no one thing to do instead.")


@pytest.mark.parametrize(
    ("old", "new"),
    [("u.strip()", "u = u.strip()"), ("if u.is_staff: go()", "if u.is_staff and u.is_on: go()")],
    ids=["a result that is taken", "a longer condition"],
)
def test_the_logic_of_one_place_is_doubtful(project, old, new):
    best, _ = from_fix(project, *thrice(f"def f(u):\n    {old}", f"def f(u):\n    {new}", ""))
    assert best["confidence"] == "doubtful"


def test_a_built_in_type_is_not_banned_as_a_value(project):
    before, after = (
        {f"{x}.ts": f"let v: {y} = f()\n" for x in "abc"} for y in ("String", "string")
    )
    from_fix(project, before | {"d.ts": "use(String(5))\nlet w: String = g()\n"}, after)
    assert flagged(project) == ["d.ts:2"]


def test_an_edit_around_a_require_is_an_edit(project):
    code = 'const key = {}(require("./key"))\nn = {}\n'
    before, after = (
        {f"{x}.js": code.format(*y) for x in "abc"} for y in (("new Buffer", 1), ("Buffer.from", 2))
    )
    assert from_fix(project, before, after)[0]["rule"]["match"] == "new Buffer(...)"


def test_a_helper_with_the_old_name_does_not_spare_every_function_of_that_name(project):
    before, after = (
        {f"{x}.py": f"import {y}\n{y}.get({x})\n" for x in "abc"} for y in ("requests", "net")
    )
    code = "import requests\ndef get(url):\n    return requests.get(url)\n"
    best, _ = from_fix(project, before | {"net.py": code, "views.py": code}, after)
    assert (flagged(project), "1 other place" in best["evidence"]) == (["views.py:3"], True)


def test_edits_that_differ_only_in_their_brackets_are_doubtful(project):
    after = modules(*(f"abc.extend({x}, a)" for x in ("[]", "{}") * 2))
    best, _ = from_fix(project, modules(*["abc.deep_copy(a)"] * 4), after)
    assert best["evidence"].endswith("the edits show no one thing to do instead.")


def test_a_remedy_that_is_too_long_to_give_is_doubtful(project):
    keys = ", ".join(f"{x * 30}=1" for x in "abcd")
    best, _ = from_fix(project, *thrice("abc.make(VALUE)", f"abc.make(VALUE, {keys})", ""))
    assert best["evidence"].endswith("only the example can show what to write.")
