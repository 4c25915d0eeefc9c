"""What a whole commit says: how sure a lesson is, whether it has a fix, and its words."""

from incidents import SETTINGS, flagged, learn


def from_fix(project, before, after, message="Fix the incident"):
    """Learn from a commit, and return the first candidate with the lesson's text."""
    project.write({**SETTINGS, **before}).commit()
    project.write(after).commit(message)
    answer = learn(project, "--from-commit", "HEAD")
    return answer["candidates"][0], answer["lesson"]["text"]


def modules(*codes):
    return {f"m{n}.py": f"import requests, time\n{code}\n" for n, code in enumerate(codes)}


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


def test_a_step_that_undoes_a_call_is_asked_for_only_after_that_call(project):
    code = "def f(self):\n    self.lock.acquire()\n    if self.done:\n{}        abort(1)\n"
    before = {"a.py": code.format(""), "b.py": code.format(""), "c.py": "abort(2)\n" * 40}
    from_fix(project, before, {"a.py": code.format("        self.lock.release()\n")})
    assert flagged(project) == ["b.py:4"]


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
